package dev.freshet.dataflow.function;

import dev.freshet.columns.vector.BytesColumn;

/** Steps through valid UTF-8 without decoding it into strings. */
final class CodePoints {
    private CodePoints() {}

    /** The length in bytes of the character that starts with this byte. */
    static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24);
    }

    static int count(byte[] bytes, int from, int to) {
        int count = 0;
        for (int index = from; index < to; index++) {
            count += isContinuation(bytes[index]) ? 0 : 1;
        }
        return count;
    }

    /** The offset {@code characters} after {@code from}, but not past {@code to}. */
    static int skip(byte[] bytes, int from, int to, long characters) {
        int offset = from;
        for (long skipped = 0; skipped < characters && offset < to; skipped++) {
            offset += width(bytes[offset]);
        }
        return offset;
    }

    /** Where the character before {@code offset} starts. */
    static int previous(byte[] bytes, int offset) {
        int start = offset - 1;
        while (isContinuation(bytes[start])) {
            start--;
        }
        return start;
    }

    /** Where the value ends without its trailing spaces. */
    static int unpaddedEnd(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && bytes[end - 1] == ' ') {
            end--;
        }
        return end;
    }

    static int read(byte[] bytes, int offset) {
        int width = width(bytes[offset]);
        int codePoint = width == 1 ? bytes[offset] : bytes[offset] & (0x7F >> width);
        for (int index = 1; index < width; index++) {
            codePoint = (codePoint << 6) | (bytes[offset + index] & 0x3F);
        }
        return codePoint;
    }

    static void write(int codePoint, BytesColumn.Builder out) {
        if (codePoint < 0x80) {
            out.write((byte) codePoint);
            return;
        }
        int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out.write((byte) ((0xFF80 >> following) | (codePoint >> (6 * following))));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            out.write((byte) (0x80 | ((codePoint >> shift) & 0x3F)));
        }
    }

    private static boolean isContinuation(byte next) {
        return (next & 0xC0) == 0x80;
    }
}
