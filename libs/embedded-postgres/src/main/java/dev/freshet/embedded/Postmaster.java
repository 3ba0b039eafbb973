package dev.freshet.embedded;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PostgreSQL's main process. */
final class Postmaster {
    private static final Logger log = LoggerFactory.getLogger(Postmaster.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final long POLL_MILLIS = 10;
    private static final int STATUS_LINE = 7;
    private static final Pattern COMPLAINT = Pattern.compile("FATAL|PANIC|error|could not|invalid");

    /** Runs the server, and asks it for a fast shutdown once standard input ends. */
    private static final String SUPERVISOR = """
            trap '' INT HUP
            exec 3<&0
            "$@" </dev/null 3<&- &
            server=$!
            { read -r _ <&3; kill -INT $server; } &
            watcher=$!
            wait $server
            status=$?
            kill $watcher 2>/dev/null
            wait
            exit $status
            """;

    private final Cluster cluster;
    private final Process supervisor;

    private Postmaster(Cluster cluster, Process supervisor) {
        this.cluster = cluster;
        this.supervisor = supervisor;
    }

    /** Returns once the server takes connections, however long its recovery lasts. */
    static Postmaster start(Cluster cluster, Map<String, String> settings) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", SUPERVISOR, "supervisor"));
        command.addAll(List.of(
                cluster.binaries().program("postgres").toString(),
                "-D",
                cluster.data().toString()));
        settings.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));

        Path logFile = cluster.logFile();
        if (Files.exists(logFile)) {
            Files.move(logFile, logFile.resolveSibling("postgres.previous.log"), StandardCopyOption.REPLACE_EXISTING);
        }
        Folders.setMode(Files.createFile(logFile), "rw-------");
        ProcessBuilder builder = cluster.account().command(command).redirectOutput(Redirect.appendTo(logFile.toFile()));
        builder.command().addAll(0, newSession());

        Postmaster postmaster = new Postmaster(cluster, builder.start());
        try {
            postmaster.awaitReady();
        } catch (IOException | InterruptedException e) {
            postmaster.stop();
            throw e;
        }
        return postmaster;
    }

    /** Stops the server that an earlier owner of the folder left running, if there is one. */
    static void stopLeftover(Path data) throws IOException, InterruptedException {
        Optional<ProcessHandle> leftover = find(data);
        if (leftover.isPresent()) {
            log.info("Stopping the PostgreSQL that was left running in {}", data);
            escalate(leftover.get(), data, List.of("INT", "QUIT", "KILL"));
        }
        // PostgreSQL would refuse to start if the number in this file now belonged to another process.
        Files.deleteIfExists(pidFile(data));
    }

    /** The lines of a log that say what went wrong, on one line. */
    static String quote(String output) {
        List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
        List<String> complaints = lines.stream().filter(COMPLAINT.asPredicate()).toList();
        List<String> chosen = complaints.isEmpty() ? lines : complaints;
        return chosen.stream()
                .skip(Math.max(0, chosen.size() - 3))
                .map(line -> line.strip().replaceAll("\\s+", " "))
                .collect(Collectors.joining("; "));
    }

    CompletableFuture<?> onExit() {
        return supervisor.onExit();
    }

    String quoteLog() throws IOException {
        return quote(new String(Files.readAllBytes(cluster.logFile()), StandardCharsets.UTF_8));
    }

    void stop() throws IOException, InterruptedException {
        supervisor.getOutputStream().close();
        boolean ended = supervisor.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        Optional<ProcessHandle> server = find(cluster.data());
        if (server.isPresent()) {
            escalate(server.get(), cluster.data(), ended ? List.of("INT", "QUIT", "KILL") : List.of("QUIT", "KILL"));
        }
        supervisor.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private void awaitReady() throws IOException, InterruptedException {
        while (!supervisor.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            List<String> lines = readPidFile(cluster.data());
            if (lines.size() > STATUS_LINE && lines.get(STATUS_LINE).startsWith("ready")) {
                return;
            }
        }
        throw new EmbeddedPostgresException("PostgreSQL did not start; " + cluster.logFile() + " says: " + quoteLog());
    }

    /** Words that move a command out of the terminal's reach, so that Ctrl-C stops the server's users first. */
    private static List<String> newSession() {
        Optional<String> setsid = Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(path -> Files.isExecutable(Path.of(path)))
                .findFirst();
        if (setsid.isPresent()) {
            return List.of(setsid.get());
        }
        // macOS has no setsid program.
        return Files.isExecutable(Path.of("/usr/bin/perl"))
                ? List.of("/usr/bin/perl", "-MPOSIX", "-e", "setsid; exec @ARGV", "--")
                : List.of();
    }

    private static void escalate(ProcessHandle server, Path data, List<String> signals)
            throws IOException, InterruptedException {
        for (String signal : signals) {
            new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + server.pid())
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .waitFor();
            long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
            while (System.nanoTime() - deadlineNanos < 0) {
                if (!serves(server, data)) {
                    return;
                }
                Thread.sleep(POLL_MILLIS);
            }
        }
        throw new EmbeddedPostgresException(
                "The PostgreSQL in " + data + " does not stop; end process " + server.pid() + " and try again.");
    }

    private static Optional<ProcessHandle> find(Path data) throws IOException {
        return readPidFile(data).stream()
                .findFirst()
                .filter(line -> line.matches("\\d{1,10}"))
                .flatMap(line -> ProcessHandle.of(Long.parseLong(line)))
                .filter(process -> serves(process, data));
    }

    /** The number alone proves nothing: it may have been reused, or the folder may be a copy of a live one. */
    private static boolean serves(ProcessHandle process, Path data) {
        String command = process.info().commandLine().orElse("") + " ";
        return command.contains("/postgres -D " + data + " -") || command.endsWith("/postgres -D " + data + " ");
    }

    private static List<String> readPidFile(Path data) throws IOException {
        try {
            return Files.readAllLines(pidFile(data), StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static Path pidFile(Path data) {
        return data.resolve("postmaster.pid");
    }
}
