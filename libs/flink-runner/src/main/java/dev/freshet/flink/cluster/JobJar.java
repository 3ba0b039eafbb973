package dev.freshet.flink.cluster;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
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

    /** What describes one library's jar, and would be wrong of the whole. */
    private static final Pattern OF_ONE_JAR =
            Pattern.compile("(.*/)?module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]+\\.(SF|RSA|DSA|EC))");

    private static final String SERVICES = "META-INF/services/";

    private @Nullable String name;

    /** A file name that tells this build from every other. */
    synchronized String name() throws IOException, NoSuchAlgorithmException {
        if (name == null) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (Path root : roots()) {
                for (Path file : filesIn(root)) {
                    Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
                }
            }
            name = "freshet-" + HexFormat.of().formatHex(digest.digest(), 0, 8) + ".jar";
        }
        return name;
    }

    /** One flat jar, since Flink would pass on nested ones singly, and take seconds for that. It closes the stream. */
    void write(OutputStream target) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(target)) {
            jar.setLevel(Deflater.BEST_SPEED);
            jar.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            jar.write(("Manifest-Version: 1.0\nMulti-Release: true\nMain-Class: " + MAIN_CLASS + "\n")
                    .getBytes(StandardCharsets.UTF_8));
            Set<String> written = new HashSet<>();
            Map<String, ByteArrayOutputStream> providers = new TreeMap<>();
            for (Path root : roots()) {
                visit(root, (entry, content) -> {
                    if (entry.startsWith(SERVICES)) {
                        ByteArrayOutputStream all =
                                providers.computeIfAbsent(entry, absent -> new ByteArrayOutputStream());
                        content.transferTo(all);
                        all.write('\n');
                    } else if (!OF_ONE_JAR.matcher(entry).matches() && written.add(entry)) {
                        jar.putNextEntry(new ZipEntry(entry));
                        content.transferTo(jar);
                    }
                });
            }
            for (Map.Entry<String, ByteArrayOutputStream> service : providers.entrySet()) {
                jar.putNextEntry(new ZipEntry(service.getKey()));
                service.getValue().writeTo(jar);
            }
        }
    }

    private interface Visitor {
        void take(String entry, InputStream content) throws IOException;
    }

    private static void visit(Path root, Visitor visitor) throws IOException {
        if (Files.isDirectory(root)) {
            for (Path file : filesIn(root)) {
                try (InputStream content = Files.newInputStream(file)) {
                    visitor.take(root.relativize(file).toString(), content);
                }
            }
            return;
        }
        try (ZipFile library = new ZipFile(root.toFile())) {
            for (ZipEntry entry :
                    library.stream().filter(each -> !each.isDirectory()).toList()) {
                try (InputStream content = library.getInputStream(entry)) {
                    visitor.take(entry.getName(), content);
                }
            }
        }
    }

    /** Jars, and in a build whose modules are not packed, folders. */
    private static Set<Path> roots() throws IOException {
        Set<Path> roots = new LinkedHashSet<>();
        for (String folder : PACKAGES) {
            for (URL found : Collections.list(JobJar.class.getClassLoader().getResources(folder))) {
                roots.add(
                        found.openConnection() instanceof JarURLConnection inJar
                                ? pathOf(inJar.getJarFileURL())
                                : pathOf(found)
                                        .resolve("../".repeat(Path.of(folder).getNameCount()))
                                        .normalize());
            }
        }
        roots.removeIf(root -> LEFT_OUT.matcher(root.getFileName().toString()).matches());
        return roots;
    }

    /** Of a jar, that is the jar. */
    private static List<Path> filesIn(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static Path pathOf(URL file) {
        return Path.of(URI.create(file.toString()));
    }
}
