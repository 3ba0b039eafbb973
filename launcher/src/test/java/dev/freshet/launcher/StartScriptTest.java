package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./freshet} in a tiny checkout, with stand-ins for Maven and Java. */
class StartScriptTest {
    private static final String SOURCE = "launcher/src/main/Main.java";

    private Path checkout;

    @BeforeEach
    void makeCheckout(@TempDir Path folder) throws IOException {
        checkout = folder.resolve("a checkout");
        for (String file : List.of("pom.xml", "launcher/pom.xml", SOURCE, "libs/a/pom.xml", "libs/a/src/main/A.java")) {
            write(file, "");
        }
        for (String script : List.of("freshet", "launcher/src/dist/lib/jvm.sh")) {
            write(script, Files.readString(Path.of("..", script)));
        }
        write("jdk/bin/java", """
                #!/bin/sh
                for last; do :; done
                echo "ran with $last"
                """);
        write("jdk/bin/mvn", """
                #!/bin/sh
                echo build >>builds
                ! grep -q broken launcher/src/main/Main.java || exit 1
                mkdir -p libs/a/target
                touch launcher/target/freshet-launcher.jar libs/a/target/a.jar
                printf %s "$PWD/libs/a/target/a.jar" >launcher/target/class-path
                """);
    }

    @Test
    void buildsOnlyWhenASourceHasChangedOrAJarIsGone() throws Exception {
        assertThat(finish(start(), 0)).contains("Building").endsWith("ran with two words\n");
        assertThat(finish(start(), 0)).isEqualTo("ran with two words\n");

        write(SOURCE, "changed");
        assertThat(finish(start(), 0)).contains("Building");

        Files.delete(checkout.resolve("libs/a/target/a.jar"));
        assertThat(finish(start(), 0)).contains("Building");
    }

    @Test
    void aFailedBuildNeverRunsTheOldOne() throws Exception {
        finish(start(), 0);
        write(SOURCE, "broken");

        assertThat(finish(start(), 1)).endsWith("freshet: the build failed.\n");
        assertThat(finish(start(), 1)).doesNotContain("ran");
    }

    @Test
    void commandsStartedTogetherShareOneBuildDespiteALockLeftBehind() throws Exception {
        Process ended = new ProcessBuilder("true").start();
        ended.waitFor();
        Path target = Files.createDirectories(checkout.resolve("launcher/target"));
        Files.createSymbolicLink(target.resolve("build.lock"), Path.of(Long.toString(ended.pid())));

        for (Process process : List.of(start(), start(), start())) {
            assertThat(finish(process, 0)).endsWith("ran with two words\n");
        }

        assertThat(checkout.resolve("builds")).hasContent("build");
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(checkout.resolve("freshet").toString(), "sql", "two words");
        builder.environment().put("JAVA_HOME", checkout.resolve("jdk").toString());
        builder.environment().put("PATH", checkout.resolve("jdk/bin") + ":" + System.getenv("PATH"));
        return builder.redirectErrorStream(true).start();
    }

    private static String finish(Process process, int status) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }

    private void write(String name, String text) throws IOException {
        Path file = checkout.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
