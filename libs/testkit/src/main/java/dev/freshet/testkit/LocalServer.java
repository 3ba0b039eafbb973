package dev.freshet.testkit;

import dev.freshet.embedded.EmbeddedPostgres;
import dev.freshet.embedded.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The embedded binaries, in a temporary folder. */
final class LocalServer implements Server {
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
            this.postgres = EmbeddedPostgres.start(folder, settings);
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
        postgres = EmbeddedPostgres.start(folder, settings);
    }

    @Override
    public void close() {
        postgres.close();
        deleteFolder();
    }

    private void deleteFolder() {
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
