package dev.freshet.columns.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import java.util.stream.IntStream;

/** Digits and white space, as the C locale has them. */
final class Ascii {
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);

    private static final int[] HEX_VALUES = IntStream.range(0, 256)
            .map(character -> Character.digit(character, 16))
            .toArray();

    private Ascii() {}

    static boolean isSpace(int character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** The number that digits spell, modulo 2^64, or -1 if there are none or anything else is among them. */
    static long digits(byte[] bytes, int from, int to) {
        long value = 0;
        for (int index = from; index < to; index++) {
            if (!isDigit(bytes[index])) {
                return -1;
            }
            value = 10 * value + (bytes[index] - '0');
        }
        return from < to ? value : -1;
    }

    /** The byte that two hexadecimal digits spell, from 0 to 255, or else a negative number. */
    static int hexPair(byte[] bytes, int at) {
        return HEX_VALUES[bytes[at] & 0xFF] << 4 | HEX_VALUES[bytes[at + 1] & 0xFF];
    }

    static void writeHex(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        for (int index = from; index < to; index++) {
            out.write(HEX_DIGITS[bytes[index] >> 4 & 15]);
            out.write(HEX_DIGITS[bytes[index] & 15]);
        }
    }

    static void writeInteger(long value, BytesColumn.Builder out) {
        if (value < 0) {
            out.write((byte) '-');
        }
        writeMagnitude(value, 1, out);
    }

    /** Writes a number without its sign, padded with zeros to {@code leastWidth}. */
    static void writeMagnitude(long value, int leastWidth, BytesColumn.Builder out) {
        // The least long has no negation, and as many digits as the greatest.
        int width = Numerics.digitCount(value == Long.MIN_VALUE ? Long.MAX_VALUE : Math.abs(value));
        out.writeDigits(value, Math.max(leastWidth, width));
    }
}
