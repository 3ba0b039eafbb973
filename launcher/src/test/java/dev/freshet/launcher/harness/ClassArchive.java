package dev.freshet.launcher.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The libraries' classes, parsed and verified once for all the JVMs that tests start. The archive holds nothing of
 * Freshet's own, so it is kept in {@code target} for as long as the libraries stay the same.
 */
final class ClassArchive {
    /** A released server has none of Flink's jars, so neither has one under test. */
    private static final List<String> CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().matches("flink-.*\\.jar"))
            .toList();

    private static final List<String> LIBRARIES = CLASS_PATH.stream()
            .filter(entry -> entry.endsWith(".jar")
                    && !Path.of(entry).getFileName().toString().startsWith("freshet-"))
            .toList();

    /** An archive's jars must come first. */
    private static final String LIBRARIES_FIRST = Stream.concat(LIBRARIES.stream(), CLASS_PATH.stream())
            .distinct()
            .collect(Collectors.joining(File.pathSeparator));

    private static final Path ARCHIVE = Path.of(
                    "target",
                    "libraries-%08x.jsa"
                            .formatted(Objects.hash(LIBRARIES, Runtime.version().toString())))
            .toAbsolutePath();

    private ClassArchive() {}

    /** The options that give a JVM the tests' class path, and the archive. */
    static synchronized List<String> options() {
        try {
            Path lock = Files.createDirectories(ARCHIVE.getParent()).resolve("libraries.lock");
            // Another test JVM may be making it.
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock held = channel.lock()) {
                if (!Files.exists(ARCHIVE)) {
                    try (Workspace workspace = new Workspace()) {
                        dump(listClasses(workspace.folder()));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.of("-XX:SharedArchiveFile=" + ARCHIVE, "-Xlog:cds*=off", "-cp", LIBRARIES_FIRST);
    }

    /** Lists what a whole server and a gateway load as they start. */
    private static Path listClasses(Path folder) throws IOException {
        List<String> roles = List.of("all", "gateway");
        roles.parallelStream().forEach(role -> {
            int port = Workspace.freePort();
            List<String> options = List.of("-XX:DumpLoadedClassList=" + folder.resolve(role), "-cp", LIBRARIES_FIRST);
            try (FreshetProcess process = new FreshetProcess(
                    folder, options, Map.of(), "serve", "--role", role, "--port", Integer.toString(port))) {
                process.awaitWhileAlive(output -> output.contains("is listening"));
                new Api(port).get("/actuator/health/liveness").ok();
            }
        });
        Set<String> classes = new LinkedHashSet<>();
        for (String role : roles) {
            for (String line : Files.readAllLines(folder.resolve(role))) {
                if (!line.contains("dev/freshet") && !line.contains(" source: ")) {
                    classes.add(line.replaceFirst(" id: \\d+$", ""));
                }
            }
        }
        return Files.write(folder.resolve("classes"), classes);
    }

    private static void dump(Path classes) throws IOException {
        Path unfinished = ARCHIVE.resolveSibling("libraries.part");
        Path log = classes.resolveSibling("dump.log");
        Process dump = new ProcessBuilder(
                        FreshetProcess.JAVA,
                        "-Xshare:dump",
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:SharedClassListFile=" + classes,
                        "-XX:SharedArchiveFile=" + unfinished,
                        "-cp",
                        String.join(File.pathSeparator, LIBRARIES))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (dump.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("cannot archive the classes:\n" + Files.readString(log));
        }
        Files.move(unfinished, ARCHIVE, StandardCopyOption.ATOMIC_MOVE);
    }
}
