package dev.freshet.transform.plugin.load;

import dev.freshet.plugin.Plugin;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The classes and resources of one jar, from a copy in memory. Beyond them it sees only the JDK and the plugin API. */
final class JarLoader extends ClassLoader {
    private static final int MAX_MEBIBYTES = 256;
    private static final String API = Plugin.class.getPackageName() + ".";

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> entries = new HashMap<>();

    /** Fails unless the file is a whole jar. */
    JarLoader(Path file) throws IOException {
        super(String.valueOf(file.getFileName()), getPlatformClassLoader());
        try (JarFile jar = new JarFile(file.toFile(), false, JarFile.OPEN_READ, Runtime.version())) {
            long room = (long) MAX_MEBIBYTES << 20;
            for (JarEntry entry : jar.versionedStream().toList()) {
                room -= entry.getSize();
                if (room < 0) {
                    throw new ZipException("it unpacks to more than " + MAX_MEBIBYTES + " MiB");
                }
                entries.put(entry.getName(), read(jar, entry));
            }
        }
    }

    private static byte[] read(JarFile jar, JarEntry entry) throws IOException {
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] bytes = in.readNBytes((int) entry.getSize());
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if (checksum.getValue() != entry.getCrc()) {
                throw new ZipException(entry.getName() + " is damaged");
            }
            return bytes;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        // A jar may carry its own copy of the API, but must share ours.
        if (name.startsWith(API) && name.indexOf('.', API.length()) < 0) {
            try {
                return Class.forName(name, false, Plugin.class.getClassLoader());
            } catch (ClassNotFoundException notOurs) {
                return define(name);
            }
        }
        return define(name);
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        byte[] bytes = entries.get(name.replace('.', '/') + ".class");
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected @Nullable URL findResource(String name) {
        try {
            return entries.containsKey(name) ? new URL("plugin", "", -1, "/" + name, new Resources()) : null;
        } catch (MalformedURLException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Collections.enumeration(Stream.ofNullable(findResource(name)).toList());
    }

    private final class Resources extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL resource) throws IOException {
            byte[] bytes = entries.get(resource.getFile().substring(1));
            if (bytes == null) {
                throw new FileNotFoundException(resource.toString());
            }
            return new URLConnection(resource) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(bytes);
                }
            };
        }
    }
}
