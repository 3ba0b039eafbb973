package dev.freshet.launcher.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Processes held by SIGSTOP, which Java cannot send. A shell holds them, and lets them go when its input ends, so none
 * stays stopped if the test's JVM dies.
 */
final class Suspension {
    private static final String HOLDER = """
            trap '' INT TERM HUP PIPE
            kill -STOP "$@"
            echo stopped
            read -r signal
            kill -"${signal:-CONT}" "$@"
            """;

    /** Takes the shell out of the test's process group, which may be killed as a whole. macOS has no such program. */
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    private final Process holder;

    /** Returns once they are stopped. Only living descendants of this JVM are signalled. */
    Suspension(Stream<ProcessHandle> processes) {
        List<ProcessHandle> wanted = processes.toList();
        List<String> command = new ArrayList<>(Files.isExecutable(SETSID) ? List.of(SETSID.toString()) : List.of());
        command.addAll(List.of("/bin/sh", "-c", HOLDER, "suspension"));
        ProcessHandle.current()
                .descendants()
                .filter(wanted::contains)
                .forEach(own -> command.add(Long.toString(own.pid())));
        try {
            holder = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (holder.inputReader().readLine() == null) {
                throw new IllegalStateException("cannot stop " + wanted);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void resume() {
        end("CONT");
    }

    void kill() {
        end("KILL");
    }

    private void end(String signal) {
        try (Writer input = holder.outputWriter()) {
            input.write(signal + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        holder.onExit().join();
    }
}
