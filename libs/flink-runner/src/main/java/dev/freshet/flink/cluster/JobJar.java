package dev.freshet.flink.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The jar that a cluster runs, made of the parts of this process's own class path that a job needs. So it is always of
 * the same build as its submitter, and nothing has to be installed on the cluster. Its methods block.
 */
final class JobJar {
    static final String MAIN_CLASS = "dev.freshet.flink.job.ViewJob";

    /** The job, the engine, and the store with its libraries. The cluster has SLF4J. */
    private static final List<String> PACKAGES = List.of(
            "dev/freshet/flink/job/",
            "dev/freshet/columns/vector/",
            "dev/freshet/model/catalog/",
            "dev/freshet/dataflow/partition/",
            "dev/freshet/store/collection/",
            "com/fasterxml/jackson/annotation/",
            "com/github/benmanes/caffeine/",
            "com/github/luben/",
            "com/google/flatbuffers/",
            "com/google/re2j/",
            "com/ongres/",
            "io/netty/",
            "io/r2dbc/",
            "org/apache/arrow/flatbuf/",
            "org/flywaydb/core/",
            "org/postgresql/",
            "org/reactivestreams/",
            "reactor/core/",
            "reactor/netty/tcp/",
            "reactor/pool/",
            "software/amazon/",
            "tools/jackson/core/",
            "tools/jackson/databind/");

    /** Netty does without these, and a native library would outlive the job. */
    private static final Pattern LEFT_OUT = Pattern.compile("netty-.*(linux|osx|macos|windows|quic|http3|tcnative).*");

    private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private @Nullable String name;

    /** A file name that tells this build from every other. */
    synchronized String name() throws IOException, NoSuchAlgorithmException {
        if (name == null) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            write(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            name = "freshet-" + HexFormat.of().formatHex(digest.digest(), 0, 8) + ".jar";
        }
        return name;
    }

    /** The same bytes each time. Flink puts the jars under {@code lib/} on a job's class path. It closes the stream. */
    void write(OutputStream target) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(target)) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            begin(jar, "META-INF/MANIFEST.MF");
            jar.write(("Manifest-Version: 1.0\nMain-Class: " + MAIN_CLASS + "\n").getBytes(StandardCharsets.UTF_8));
            for (Map.Entry<String, Path> file : files().entrySet()) {
                begin(jar, file.getKey());
                Files.copy(file.getValue(), jar);
            }
        }
    }

    /** By their names in the jar. */
    private static Map<String, Path> files() throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (String folder : PACKAGES) {
            for (URL found : Collections.list(JobJar.class.getClassLoader().getResources(folder))) {
                if (found.openConnection() instanceof JarURLConnection inJar) {
                    Path library = Path.of(URI.create(inJar.getJarFileURL().toString()));
                    if (!LEFT_OUT.matcher(library.getFileName().toString()).matches()) {
                        files.put("lib/" + library.getFileName(), library);
                    }
                } else {
                    Path here = Path.of(URI.create(found.toString()));
                    addClasses(
                            here.resolve("../".repeat(Path.of(folder).getNameCount()))
                                    .normalize(),
                            files);
                }
            }
        }
        return files;
    }

    /** For a build whose modules are not packed. */
    private static void addClasses(Path root, Map<String, Path> files) throws IOException {
        try (Stream<Path> all = Files.walk(root.resolve("dev"))) {
            all.filter(Files::isRegularFile)
                    .forEach(file -> files.put(root.relativize(file).toString(), file));
        }
    }

    private static void begin(ZipOutputStream jar, String entryName) throws IOException {
        ZipEntry entry = new ZipEntry(entryName);
        entry.setTimeLocal(ANY_TIME);
        jar.putNextEntry(entry);
    }
}
