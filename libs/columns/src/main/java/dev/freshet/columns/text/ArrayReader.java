package dev.freshet.columns.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.vector.BytesColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes one array literal apart: its bounds, its braces, and the quotes and escapes around its elements. */
final class ArrayReader {
    private static final int MAX_DIMENSIONS = 6;
    private static final int END = -1;

    private final byte[] bytes;
    private final int from;
    private final int to;
    private final byte delimiter;
    private final BytesColumn.Builder texts = new BytesColumn.Builder(8);

    /** Each dimension's length, or -1 until its first list has ended. */
    private final int[] lengths = new int[MAX_DIMENSIONS];

    /** How many braces enclose an element, or 0 until the first one. */
    private int dimensionCount;

    private int position;

    ArrayReader(byte[] bytes, int from, int to, byte delimiter) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.delimiter = delimiter;
        position = from;
        Arrays.fill(lengths, -1);
    }

    /** The array with its elements still text. */
    ArrayValue read() {
        List<ArrayValue.Dimension> declared = readBounds();
        expect('{');
        readList(1);
        if (peekPastSpace() != END) {
            throw malformed();
        }
        List<ArrayValue.Dimension> dimensions = new ArrayList<>();
        for (int index = 0; texts.size() > 0 && index < dimensionCount; index++) {
            int lowerBound = index < declared.size() ? declared.get(index).lowerBound() : 1;
            dimensions.add(new ArrayValue.Dimension(lowerBound, lengths[index]));
        }
        if (!declared.isEmpty() && !declared.equals(dimensions)) {
            throw malformed().withHint("The dimensions given do not match the array's contents.");
        }
        return new ArrayValue(dimensions, texts.build());
    }

    private List<ArrayValue.Dimension> readBounds() {
        List<ArrayValue.Dimension> declared = new ArrayList<>();
        while (take('[')) {
            checkDimensions(declared.size() + 1);
            long lower = 1;
            long upper = readBound();
            if (peek() == ':') {
                position++;
                lower = upper;
                upper = readBound();
            }
            if (peek() != ']' || upper < lower || upper >= Integer.MAX_VALUE || upper - lower >= Integer.MAX_VALUE) {
                throw malformed();
            }
            position++;
            declared.add(new ArrayValue.Dimension((int) lower, (int) (upper - lower + 1)));
        }
        if (!declared.isEmpty()) {
            expect('=');
        }
        return declared;
    }

    private int readBound() {
        int start = position;
        while (Ascii.isDigit(peek()) || peek() == '-' || peek() == '+') {
            position++;
        }
        try {
            return Integer.parseInt(new String(bytes, start, position - start, ISO_8859_1));
        } catch (NumberFormatException notAnInteger) {
            throw malformed();
        }
    }

    /** Reads from just after an opening brace to just after its closing one. */
    private void readList(int depth) {
        checkDimensions(depth);
        int length = 0;
        if (take('}')) {
            reachInnermost(depth);
        } else {
            do {
                if (take('{')) {
                    readList(depth + 1);
                } else {
                    reachInnermost(depth);
                    readElement();
                }
                length++;
            } while (take(delimiter));
            expect('}');
        }
        if (lengths[depth - 1] >= 0 && lengths[depth - 1] != length) {
            throw ragged();
        }
        lengths[depth - 1] = length;
    }

    private void reachInnermost(int depth) {
        if (dimensionCount != 0 && dimensionCount != depth) {
            throw ragged();
        }
        dimensionCount = depth;
    }

    private void readElement() {
        if (take('"')) {
            for (int next = next(); next != '"'; next = next()) {
                texts.write((byte) (next == '\\' ? next() : next));
            }
            texts.endValue();
            return;
        }
        int start = position;
        int end = skipUnquoted();
        if (isNullWord(bytes, start, end)) {
            texts.appendNull();
            return;
        }
        int index = start;
        while (index < end) {
            index += bytes[index] == '\\' ? 2 : 1;
            texts.write(bytes[index - 1]);
        }
        texts.endValue();
    }

    /** Moves past an element that has no quotes, and returns where it ends but for unescaped white space. */
    private int skipUnquoted() {
        int start = position;
        int end = start;
        while (peek() != delimiter && peek() != '}') {
            int next = next();
            if (next == '{' || next == '"') {
                throw malformed();
            }
            if (next == '\\') {
                next();
            }
            if (!Ascii.isSpace(next)) {
                end = position;
            }
        }
        if (end == start) {
            throw malformed();
        }
        return end;
    }

    static boolean isNullWord(byte[] bytes, int from, int to) {
        int lowerCase = 'a' - 'A';
        return to - from == 4
                && (bytes[from] | lowerCase) == 'n'
                && (bytes[from + 1] | lowerCase) == 'u'
                && (bytes[from + 2] | lowerCase) == 'l'
                && (bytes[from + 3] | lowerCase) == 'l';
    }

    private int peek() {
        return position < to ? bytes[position] & 0xFF : END;
    }

    private int peekPastSpace() {
        while (Ascii.isSpace(peek())) {
            position++;
        }
        return peek();
    }

    private int next() {
        if (position == to) {
            throw malformed();
        }
        return bytes[position++] & 0xFF;
    }

    private boolean take(int character) {
        boolean found = peekPastSpace() == character;
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(char character) {
        if (!take(character)) {
            throw malformed();
        }
    }

    private static void checkDimensions(int count) {
        if (count > MAX_DIMENSIONS) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE,
                    "number of array dimensions exceeds the maximum allowed (" + MAX_DIMENSIONS + ")");
        }
    }

    private FreshetException ragged() {
        return malformed().withHint("Multidimensional arrays must have sub-arrays with matching dimensions.");
    }

    private FreshetException malformed() {
        return new FreshetException(
                ErrorCode.INVALID_VALUE, "malformed array literal: " + Excerpt.quote(bytes, from, to));
    }
}
