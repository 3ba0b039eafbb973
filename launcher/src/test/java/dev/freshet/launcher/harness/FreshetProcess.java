package dev.freshet.launcher.harness;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The {@code freshet} command in a JVM of its own, run from the tests' class path. */
public final class FreshetProcess implements AutoCloseable {
    /** Only a hang takes this long. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final ProcessBuilder builder;
    private final Path output;
    private final String heading;
    private volatile Process process;

    /** Starts it. {@code folder} is its working and temporary folder, and holds its output. */
    public FreshetProcess(Path folder, Map<String, String> variables, String... arguments) {
        this(folder, ClassArchive.options(), variables, arguments);
    }

    FreshetProcess(Path folder, List<String> jvmOptions, Map<String, String> variables, String... arguments) {
        List<String> command = command(folder, jvmOptions);
        command.addAll(List.of(arguments));
        heading = "--- freshet " + String.join(" ", arguments) + "\n";
        try {
            output = Files.createTempFile(folder, "output-", ".log");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("FRESHET_"));
        builder.environment().putAll(variables);
        start();
    }

    /** The words that come before the arguments. */
    static List<String> command(Path folder, List<String> jvmOptions) {
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-ea:dev.freshet...",
                "-Xmx384m",
                "-D" + TetheredMain.OWNER + "=" + ProcessHandle.current().pid(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder));
        command.addAll(jvmOptions);
        command.add(TetheredMain.class.getName());
        return command;
    }

    /** Starts it again, after it has ended. */
    public void start() {
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that it has printed, on both streams and in every run. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a condition, which is given the output so far. Fails as soon as the process ends. */
    public void awaitWhileAlive(Predicate<String> condition) {
        await().atMost(PATIENCE).pollInSameThread().until(() -> {
            if (!process.isAlive()) {
                throw new AssertionError("the process ended with " + process.exitValue() + ":\n" + output());
            }
            return condition.test(output());
        });
    }

    public int awaitExit() {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Sends SIGKILL. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Sends SIGTERM and waits for the end. */
    public void stop() {
        process.destroy();
        try {
            awaitExit();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Stops it, and passes its output on to the test's report. */
    @Override
    public void close() {
        stop();
        System.out.print(heading + output());
    }
}
