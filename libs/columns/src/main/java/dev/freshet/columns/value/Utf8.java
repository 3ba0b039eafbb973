package dev.freshet.columns.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** The encoding of all text. As in PostgreSQL, text holds neither U+0000 nor half of a surrogate pair. */
public final class Utf8 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    /** Fails unless the bytes are text; returns the number of code points. */
    public static int check(byte[] bytes, int from, int to) {
        int count = 0;
        int index = from;
        while (index < to) {
            if (to - index >= Long.BYTES && isPlainAscii((long) WORD.get(bytes, index))) {
                index += Long.BYTES;
                count += Long.BYTES;
            } else {
                index += bytes[index] > 0 ? 1 : sequenceLength(bytes, index, to);
                count++;
            }
        }
        return count;
    }

    /** Fails on half of a surrogate pair, which {@link String#getBytes} would turn into a question mark. */
    public static byte[] encode(String text) {
        if (hasLoneSurrogate(text)) {
            throw new FreshetException(ErrorCode.INVALID_VALUE, "invalid Unicode surrogate pair");
        }
        return text.getBytes(UTF_8);
    }

    /** Compares by code point, where {@link String#compareTo} compares UTF-16 units. */
    public static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int index = 0; index < shared; index++) {
            if (left.charAt(index) != right.charAt(index)) {
                return Integer.compare(left.codePointAt(index), right.codePointAt(index));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    static int encodedLength(String text) {
        int length = text.length();
        for (int index = 0; index < text.length(); index++) {
            char unit = text.charAt(index);
            if (unit >= 0x80) {
                length += unit < 0x800 || Character.isSurrogate(unit) ? 1 : 2;
            }
        }
        return length;
    }

    static boolean hasLoneSurrogate(String text) {
        int index = 0;
        while (index < text.length()) {
            int codePoint = text.codePointAt(index);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return true;
            }
            index += Character.charCount(codePoint);
        }
        return false;
    }

    /** Whether all eight bytes lie from 1 to 127. */
    private static boolean isPlainAscii(long word) {
        return ((word | (word - LOW_BITS)) & HIGH_BITS) == 0;
    }

    private static int sequenceLength(byte[] bytes, int start, int to) {
        int lead = bytes[start] & 0xFF;
        int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        boolean valid = lead >= 0xC2 && lead <= 0xF4 && length <= to - start;
        // The second byte's range rules out overlong forms, surrogates, and what lies past U+10FFFF.
        int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int greatest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        for (int offset = 1; valid && offset < length; offset++) {
            int next = bytes[start + offset] & 0xFF;
            valid = next >= least && next <= greatest;
            least = 0x80;
            greatest = 0xBF;
        }
        if (!valid) {
            throw new FreshetException(
                    ErrorCode.INVALID_VALUE,
                    "invalid byte sequence for encoding \"UTF8\": 0x"
                            + HexFormat.of().toHexDigits((byte) lead));
        }
        return length;
    }
}
