package dev.freshet.ingest;

import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A copy of a server's files, slots included, as a snapshot of its disk would be. */
record Backup(TestPostgres server, Path data, Path copy) {
    static Backup take(TestPostgres server, TestDatabase database) throws IOException {
        Path data = Path.of(database.value("SHOW data_directory"));
        Path copy = data.resolveSibling("backup");
        server.stop();
        try (Stream<Path> paths = Files.walk(data)) {
            for (Path path : paths.toList()) {
                Files.copy(path, copy.resolve(data.relativize(path)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        server.restart();
        return new Backup(server, data, copy);
    }

    /** Starts the copy in the server's place, on the same timeline. */
    void restore() throws IOException {
        server.stop();
        FileSystemUtils.deleteRecursively(data);
        Files.move(copy, data);
        server.restart();
    }

    /** Starts the copy as a standby in the server's place, and promotes it. */
    void failOver(TestDatabase database) throws IOException {
        Files.setOwner(Files.createFile(copy.resolve("standby.signal")), Files.getOwner(copy));
        restore();
        database.value("SELECT pg_promote()");
    }
}
