package dev.freshet.transform.plugin.load;

import dev.freshet.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one file in the plugin folder.
 *
 * @param stamp the file when it was last read; null if it must be read again
 * @param plugins those of the last version that loaded, which serve on while a later one has a problem
 * @param loadedAt when that version loaded
 */
record Jar(
        @Nullable Stamp stamp,
        List<LoadedPlugin> plugins,
        @Nullable Instant loadedAt,
        @Nullable String problem) {
    static final Jar UNREAD = new Jar(null, List.of(), null, null);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Tells versions of a file apart. A copy can keep the size and the time of modification, but not that of change. */
    record Stamp(
            long size,
            FileTime modified,
            @Nullable Object changed,
            @Nullable Object identity) {
        static Stamp of(Path file) throws IOException {
            BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class);
            boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
            return new Stamp(
                    basic.size(),
                    basic.lastModifiedTime(),
                    unix ? Files.getAttribute(file, "unix:ctime") : null,
                    basic.fileKey());
        }
    }

    /** This, unless the file has changed. */
    Jar refreshed(Path file) {
        Stamp now = null;
        try {
            now = Stamp.of(file);
            if (now.equals(stamp)) {
                return this;
            }
            JarLoader loader = new JarLoader(file);
            return new Jar(now, new Watchdog(loader, PATIENCE).call(() -> instantiate(loader)), Instant.now(), null);
        } catch (IOException | RuntimeException unreadable) {
            return failed(now, "cannot be read as a jar: " + Messages.of(unreadable));
        } catch (ExecutionException failure) {
            return failed(now, "cannot be loaded: " + Messages.of(Watchdog.cause(failure)));
        }
    }

    private Jar failed(@Nullable Stamp now, String why) {
        return new Jar(
                now, plugins, loadedAt, plugins.isEmpty() ? why : why + "; its previous version is still in use");
    }

    private static List<LoadedPlugin> instantiate(JarLoader loader) {
        List<LoadedPlugin> found = ServiceLoader.load(Plugin.class, loader).stream()
                .map(provider -> new LoadedPlugin(provider.get()))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException("it names no class in META-INF/services/" + Plugin.class.getName());
        }
        return found;
    }
}
