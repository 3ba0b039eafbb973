package dev.freshet.launcher.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A folder that a shell takes for a built checkout. Its {@code ./freshet} runs the tests' own classes. */
public final class Checkout implements AutoCloseable {
    private final Path folder;
    private final Map<String, String> variables;
    private final List<Job> jobs = new ArrayList<>();

    public Checkout(Path folder, Map<String, String> variables) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.variables = new HashMap<>(variables);
        String java = FreshetProcess.command(folder, ClassArchive.options()).stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        Path script = Files.writeString(folder.resolve("freshet"), "#!/bin/sh\nexec " + java + " \"$@\"\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        Files.createSymbolicLink(
                folder.resolve("examples"), Path.of("../examples").toAbsolutePath());
        Path target = Files.createDirectories(folder.resolve("launcher/target"));
        Files.writeString(target.resolve("class-path"), System.getProperty("java.class.path"));
        // An error's status must fail the command.
        Files.writeString(folder.resolve(".curlrc"), "fail\nsilent\nshow-error\nnoproxy = \"*\"\n");
        this.variables.put("CURL_HOME", folder.toString());
        this.variables.putIfAbsent(
                "PATH", Path.of(FreshetProcess.JAVA).getParent() + File.pathSeparator + System.getenv("PATH"));
    }

    /** A shell at work, with its output on both streams. */
    public record Job(Process process, Path log) {
        public String output() {
            try {
                return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Job awaitOutput(Predicate<String> condition) {
            await().atMost(FreshetProcess.PATIENCE).until(() -> !process.isAlive() || condition.test(output()));
            assertThat(output()).matches(condition);
            return this;
        }

        /** Ends its input, and gives the output of what must be a success. */
        public String finish() throws IOException {
            process.getOutputStream().close();
            await().atMost(FreshetProcess.PATIENCE).until(() -> !process.isAlive());
            assertThat(process.exitValue()).as(output()).isZero();
            return output();
        }

        public String stop() {
            process.destroy();
            await().atMost(FreshetProcess.PATIENCE).until(() -> !process.isAlive());
            return output();
        }
    }

    /** Sets a variable for every later script. */
    public void export(String name, String value) {
        variables.put(name, value);
    }

    /** The script stops at its first failure. */
    public Job start(String script) throws IOException {
        Path log = Files.createTempFile(folder, "shell-", ".log");
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("FRESHET_") || name.startsWith("PG"));
        builder.environment().putAll(variables);
        Job job = new Job(builder.start(), log);
        jobs.add(job);
        return job;
    }

    @Override
    public void close() {
        jobs.forEach(Job::stop);
    }
}
