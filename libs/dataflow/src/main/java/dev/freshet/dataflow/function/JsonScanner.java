package dev.freshet.dataflow.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.BytesColumn;
import java.util.Arrays;

/**
 * Finds a part of valid JSON text without building the document. A part of jsonb's text is that part's own text, so
 * it can be copied as it is. Methods take and give the offset at which a value starts.
 */
final class JsonScanner {
    static final int ABSENT = -1;

    private JsonScanner() {}

    /** The value of the last member with the key in {@code key[keyFrom..keyTo)}. */
    static int member(byte[] json, int value, int to, byte[] key, int keyFrom, int keyTo) {
        int found = ABSENT;
        int name = json[value] == '{' ? next(json, value + 1) : ABSENT;
        while (name != ABSENT) {
            int nameEnd = end(json, name, to);
            int member = next(json, nameEnd);
            if (stringEquals(json, name, nameEnd, key, keyFrom, keyTo)) {
                found = member;
            }
            name = next(json, end(json, member, to));
        }
        return found;
    }

    /** The element at an index from 0, or, if that is negative, from the end. */
    static int element(byte[] json, int value, int to, long index) {
        if (json[value] != '[') {
            return ABSENT;
        }
        long wanted = index < 0 ? index + length(json, value, to) : index;
        int element = wanted < 0 ? ABSENT : next(json, value + 1);
        for (long skipped = 0; skipped < wanted && element != ABSENT; skipped++) {
            element = next(json, end(json, element, to));
        }
        return element;
    }

    /** The first value or key at or after {@code offset}; absent if its array or object ends first. */
    static int next(byte[] json, int offset) {
        int start = offset;
        while (isSeparator(json[start])) {
            start++;
        }
        return isClosing(json[start]) ? ABSENT : start;
    }

    /** Where a value ends, in a document that ends at {@code to}. */
    static int end(byte[] json, int value, int to) {
        int offset = value;
        if (json[value] != '"' && !isOpening(json[value])) {
            while (offset < to && !isSeparator(json[offset]) && !isClosing(json[offset])) {
                offset++;
            }
            return offset;
        }
        int depth = 0;
        do {
            byte next = json[offset++];
            if (next == '"') {
                while (json[offset] != '"') {
                    offset += json[offset] == '\\' ? 2 : 1;
                }
                offset++;
            }
            depth += isOpening(next) ? 1 : isClosing(next) ? -1 : 0;
        } while (depth > 0);
        return offset;
    }

    /** Appends the text that a JSON string stands for. */
    static void appendString(byte[] json, int string, int end, BytesColumn.Builder out) {
        if (hasEscape(json, string, end)) {
            out.appendString(unescape(json, string, end));
        } else {
            out.appendBytes(json, string + 1, end - 1);
        }
    }

    /** Appends a value as it is written; NULL if it is absent. */
    static void append(byte[] json, int value, int to, BytesColumn.Builder out) {
        if (value == ABSENT) {
            out.appendNull();
        } else {
            out.appendBytes(json, value, end(json, value, to));
        }
    }

    /** Appends a value as text: a string without its quotes, and NULL for JSON's null. */
    static void appendText(byte[] json, int value, int to, BytesColumn.Builder out) {
        if (value == ABSENT || json[value] == 'n') {
            out.appendNull();
        } else if (json[value] == '"') {
            appendString(json, value, end(json, value, to), out);
        } else {
            append(json, value, to, out);
        }
    }

    /** What {@code jsonb_typeof} calls a value. */
    static String typeName(byte[] json, int value) {
        return switch (json[value]) {
            case '{' -> "object";
            case '[' -> "array";
            case '"' -> "string";
            case 't', 'f' -> "boolean";
            case 'n' -> "null";
            default -> "number";
        };
    }

    /** Fails if a string has an escape that text cannot hold, which json allows and jsonb does not. */
    static void checkStrings(byte[] json, int from, int to) {
        for (int offset = from; offset < to; offset++) {
            if (json[offset] == '"') {
                int end = end(json, offset, to);
                if (hasEscape(json, offset, end)) {
                    unescape(json, offset, end);
                }
                offset = end - 1;
            }
        }
    }

    static boolean isOpening(byte next) {
        return next == '{' || next == '[';
    }

    static int length(byte[] json, int array, int to) {
        int length = 0;
        for (int element = next(json, array + 1); element != ABSENT; element = next(json, end(json, element, to))) {
            length++;
        }
        return length;
    }

    static boolean stringEquals(byte[] json, int string, int end, byte[] text, int from, int to) {
        return hasEscape(json, string, end)
                ? unescape(json, string, end).equals(new String(text, from, to - from, UTF_8))
                : Arrays.equals(json, string + 1, end - 1, text, from, to);
    }

    static String unescape(byte[] json, int string, int end) {
        return ((Jsonb.JsonString) JsonText.parse(json, string, end)).value();
    }

    static boolean hasEscape(byte[] json, int from, int to) {
        for (int offset = from; offset < to; offset++) {
            if (json[offset] == '\\') {
                return true;
            }
        }
        return false;
    }

    private static boolean isSeparator(byte next) {
        return next == ',' || next == ':' || next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }

    static boolean isClosing(byte next) {
        return next == '}' || next == ']';
    }
}
