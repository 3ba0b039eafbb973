package dev.freshet.launcher.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What an installed program did when it was run in the checkout. */
record Tool(int status, String output, String errors) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    static Tool run(String program, String... arguments) {
        return run(Map.of(), program, arguments);
    }

    static Tool run(Map<String, String> variables, String program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Programs.require(program).toString()).directory(ROOT.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(variables);
        try {
            // A file, since a pipe that nobody reads may fill.
            Path errors = Files.createTempFile("freshet-test-", ".log");
            try {
                Process process = builder.redirectError(errors.toFile()).start();
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                return new Tool(process.onExit().join().exitValue(), output, Files.readString(errors));
            } finally {
                Files.delete(errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The output of a run that must have succeeded. */
    String ok() {
        assertThat(status).as(output + errors).isZero();
        return output;
    }

    /** The complaint of a run that must have failed. */
    String refusal() {
        assertThat(status).as(output).isNotZero();
        return errors;
    }
}
