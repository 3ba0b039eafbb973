package dev.freshet.catalog.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretFilesTest {
    @TempDir
    Path root;

    private Path folder;
    private SecretFiles files;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = Files.createDirectory(root.resolve("secrets"));
        files = new SecretFiles(folder.toString());
    }

    @Test
    void oneClosingLineBreakIsNoPartOfTheSecret() throws IOException {
        Files.createSymbolicLink(folder.resolve("link"), Files.writeString(folder.resolve("key"), " é\n\r\n"));

        assertThat(files.read("key")).isEqualTo(" é\n").isEqualTo(files.read("link"));
    }

    @Test
    void onlyFilesWithinTheFolderAreRead() throws IOException {
        Path outside = Files.writeString(root.resolve("outside"), "x");
        Files.createSymbolicLink(folder.resolve("link"), outside);

        for (String name : List.of("../outside", outside.toString(), "link", "", "missing", "a\0b")) {
            assertThatThrownBy(() -> files.read(name)).hasMessageEndingWith("is not in the secrets folder");
        }
        assertThatThrownBy(() -> new SecretFiles(null).read("key")).hasMessage("no secrets folder is configured");
    }

    @Test
    void whatIsNoShortTextIsRefused() throws IOException {
        Files.write(folder.resolve("binary"), new byte[] {(byte) 0xFF});
        Files.write(folder.resolve("large"), new byte[70_000]);

        assertThatThrownBy(() -> files.read("binary")).hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> files.read("large")).hasMessageContaining("larger than");
    }
}
