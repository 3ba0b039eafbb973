package dev.freshet.launcher.console;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/**
 * A command's standard streams.
 *
 * @param interactive whether a person types the input and watches the output
 */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17, and ./freshet keeps it so on later versions.
    public static Terminal system() {
        return new Terminal(
                System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), System.console() != null);
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }
}
