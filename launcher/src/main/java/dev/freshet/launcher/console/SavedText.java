package dev.freshet.launcher.console;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads text as editors save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ending. */
public final class SavedText {
    private SavedText() {}

    public static String read(Path file) {
        try {
            return decode(Files.readAllBytes(file), file.toString());
        } catch (NoSuchFileException e) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "the file " + file + " does not exist");
        } catch (IOException e) {
            String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "cannot read " + file + ": " + reason);
        }
    }

    /** Decodes the bytes; {@code origin} names them if they are not text. */
    public static String decode(byte[] bytes, String origin) {
        String text;
        try {
            text = charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw notText(origin);
        }
        if (text.indexOf('\0') >= 0) {
            throw notText(origin);
        }
        // Files that were joined, as by cat, each bring their own mark.
        return text.replaceAll("(?m)(^|(?<=;))\uFEFF", "").replaceAll("\r\n?", "\n");
    }

    /** SQL begins with an ASCII character, so even without a mark a zero byte gives UTF-16 away. */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return StandardCharsets.UTF_8;
        }
        if (bytes[0] == 0 || bytes[0] == (byte) 0xFE) {
            return StandardCharsets.UTF_16BE;
        }
        return bytes[1] == 0 || bytes[0] == (byte) 0xFF ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }

    private static FreshetException notText(String origin) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, origin + " is not text in UTF-8 or UTF-16")
                .withHint("Save it as UTF-8.");
    }
}
