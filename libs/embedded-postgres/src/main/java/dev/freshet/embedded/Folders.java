package dev.freshet.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.commons.io.file.PathUtils;

/** File operations that {@link Files} lacks. */
public final class Folders {
    private Folders() {}

    /** Makes a temporary folder that nobody else can list, and that a server started by root can pass through. */
    public static Path createTemporary(String prefix) throws IOException {
        Path folder = Files.createTempDirectory(prefix);
        setMode(folder, "rwx--x--x");
        return folder;
    }

    /** Deletes a folder with all that is in it, if it exists. Links are not followed. */
    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            PathUtils.deleteDirectory(folder);
        }
    }

    /** Makes a folder and its missing parents with exactly this mode; those that exist are left as they are. */
    static void create(Path folder, String mode) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        Path parent = folder.getParent();
        if (parent != null) {
            create(parent, mode);
        }
        Files.createDirectories(folder);
        setMode(folder, mode);
    }

    static void setMode(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    static int ownerId(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid");
    }

    /** Makes a file's contents, or a folder's list of names, durable. */
    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
