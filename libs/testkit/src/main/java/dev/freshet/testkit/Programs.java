package dev.freshet.testkit;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Installed programs that tests need. Without one a test is skipped, or fails if {@code CI=true}. */
public final class Programs {
    private static final String TETHER =
            "exec 3<&0; \"$@\" & server=$!; (read -r signal <&3; kill -\"${signal:-KILL}\" $server) & wait $server";

    private Programs() {}

    /** Runs a server under a shell that sends it the signal it reads, or KILL once this JVM has gone, and ends with it. */
    public static List<String> tethered(List<String> command) {
        return Stream.concat(Stream.of("sh", "-c", TETHER, "sh"), command.stream())
                .toList();
    }

    /** The first of some names that is on the PATH. */
    public static Path require(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(bin -> Path.of(bin, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> missing("this test needs " + String.join(" or ", names) + " on the PATH"));
    }

    /** What to throw when a program is not there. */
    public static RuntimeException missing(String reason) {
        if ("true".equals(System.getenv("CI"))) {
            return new IllegalStateException(reason);
        }
        // The build keeps System.err in a file.
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                .println("Skipped: " + reason);
        return new TestAbortedException(reason);
    }
}
