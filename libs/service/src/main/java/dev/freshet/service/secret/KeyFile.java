package dev.freshet.service.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Set;

/** The key in a data folder, which only its owner can read. */
final class KeyFile {
    private static final int KEY_BYTES = 32;

    private KeyFile() {}

    /** Services that start together on one folder get the same key: a file lock lets only the first write it. */
    static synchronized String readOrCreate(Path directory) {
        Path file = directory.resolve("secret.key");
        try {
            if (Files.exists(file) && !Files.isWritable(file)) {
                return Files.readString(file).strip();
            }
            Files.createDirectories(directory);
            try (FileChannel channel = FileChannel.open(
                            file,
                            Set.of(CREATE, READ, WRITE),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
                    FileLock lock = channel.lock()) {
                return channel.size() == 0
                        ? generate(channel, directory)
                        : new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).strip();
            }
        } catch (IOException e) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "cannot read or create the secret key " + file, e)
                    .withHint("Set freshet.data-dir to a folder that you can write to, or set freshet.secret-key.");
        }
    }

    private static String generate(FileChannel file, Path directory) throws IOException {
        byte[] random = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(random);
        String key = Base64.getEncoder().encodeToString(random);
        Channels.newOutputStream(file).write((key + "\n").getBytes(UTF_8));
        // A key lost in a crash would take with it every secret that was sealed meanwhile.
        file.force(true);
        try (FileChannel entries = FileChannel.open(directory, READ)) {
            entries.force(true);
        }
        return key;
    }
}
