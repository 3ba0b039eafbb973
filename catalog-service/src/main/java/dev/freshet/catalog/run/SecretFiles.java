package dev.freshet.catalog.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The folder that {@code CREATE SECRET ... FROM FILE} reads. No name leads out of it, even by a link. */
public final class SecretFiles {
    private static final int MOST_BYTES = 64 * 1024;

    private final @Nullable String folder;

    /** @param folder null if none is configured */
    public SecretFiles(@Nullable String folder) {
        this.folder = folder;
    }

    /** A file's text, less one closing line break. It blocks. */
    String read(String name) {
        if (folder == null || folder.isBlank()) {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "no secrets folder is configured")
                    .withHint("Start Freshet with --secrets-dir.");
        }
        try (InputStream file = Files.newInputStream(locate(Path.of(folder).toRealPath(), name))) {
            byte[] bytes = file.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw refusal(name, "is larger than " + MOST_BYTES + " bytes");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("\\r?\\n\\z", "");
        } catch (NoSuchFileException | InvalidPathException missing) {
            throw refusal(name, "is not in the secrets folder");
        } catch (CharacterCodingException binary) {
            throw refusal(name, "is not UTF-8 text");
        } catch (IOException failure) {
            throw refusal(name, "cannot be read");
        }
    }

    /** What lies outside counts as missing, so that the answer does not tell whether it exists. */
    private static Path locate(Path folder, String name) throws IOException {
        Path file = folder.resolve(name).toRealPath();
        if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
            throw new NoSuchFileException(name);
        }
        return file;
    }

    private static FreshetException refusal(String name, String why) {
        return new FreshetException(ErrorCode.INVALID_STATEMENT, "the file \"" + name + "\" " + why);
    }
}
