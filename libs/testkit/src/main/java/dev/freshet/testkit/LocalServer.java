package dev.freshet.testkit;

import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.embedded.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The embedded binaries, or those that {@link #PROGRAMS} names, in a temporary folder. */
final class LocalServer implements Server {
    /** The folder {@code bin} of another PostgreSQL to test on. */
    static final @Nullable String PROGRAMS = System.getenv("FRESHET_TEST_PG_BIN");

    private final Path folder;
    private final Map<String, String> settings;
    private volatile EmbeddedPostgres postgres;

    LocalServer(Map<String, String> settings) {
        try {
            this.folder = Folders.createTemporary("freshet-test-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            this.postgres = start(folder, settings);
        } catch (RuntimeException e) {
            deleteFolder();
            throw e;
        }
        this.settings = new HashMap<>(settings);
        this.settings.put("port", Integer.toString(postgres.port()));
    }

    @Override
    public String host() {
        return EmbeddedPostgres.HOST;
    }

    @Override
    public int port() {
        return postgres.port();
    }

    @Override
    public String password() {
        return postgres.password();
    }

    void stop() {
        postgres.close();
    }

    void restart() {
        postgres.close();
        postgres = start(folder, settings);
    }

    @Override
    public void close() {
        postgres.close();
        deleteFolder();
    }

    private static EmbeddedPostgres start(Path folder, Map<String, String> settings) {
        return PROGRAMS == null
                ? EmbeddedPostgres.start(folder, settings)
                : EmbeddedPostgres.startInstalled(
                        Path.of(PROGRAMS, "..").toAbsolutePath().normalize(), folder, settings);
    }

    private void deleteFolder() {
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
