package dev.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.embedded.Folders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles plugin jars, against the class path of the test. */
public final class PluginJars {
    private static final String SOURCE = """
            import dev.freshet.plugin.*;

            public class Tested implements Plugin {
                public String name() { return "%s"; }
                public Transform prepare(Call call) { return (input, output) -> { %s }; }
                %s
            }""";

    private PluginJars() {}

    /** A jar of one plugin, whose transform runs {@code statements} on {@code input} and {@code output}. */
    public static byte[] of(String name, String statements) {
        return of(name, statements, "");
    }

    /** The same, with further members in its class, which is {@code Tested}. */
    public static byte[] of(String name, String statements, String members) {
        try {
            Path folder = Folders.createTemporary("freshet-plugin-");
            try {
                compile(Files.writeString(folder.resolve("Tested.java"), SOURCE.formatted(name, statements, members)));
                return pack(folder);
            } finally {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void compile(Path source) {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, errors, "-proc:none", "-encoding", "UTF-8", source.toString())
                != 0) {
            throw new IllegalArgumentException(errors.toString(UTF_8));
        }
    }

    private static byte[] pack(Path folder) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes);
                Stream<Path> files = Files.list(folder)) {
            jar.putNextEntry(new JarEntry("META-INF/services/dev.freshet.plugin.Plugin"));
            jar.write("Tested".getBytes(UTF_8));
            for (Path file : files.toList()) {
                jar.putNextEntry(new JarEntry(folder.relativize(file).toString()));
                Files.copy(file, jar);
            }
        }
        return bytes.toByteArray();
    }
}
