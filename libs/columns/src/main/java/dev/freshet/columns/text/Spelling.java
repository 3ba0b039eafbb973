package dev.freshet.columns.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Excerpt;
import java.util.Locale;

/** The input for one value, off the fast paths: its text as patterns want it, and the errors that quote it. */
final class Spelling {
    private final Type type;
    private final byte[] bytes;
    private final int from;
    private final int to;

    Spelling(Type type, byte[] bytes, int from, int to) {
        this.type = type;
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    /** The text in lower case, without surrounding white space. Bytes past ASCII become letters that match nothing. */
    String folded() {
        int start = from;
        int end = to;
        while (start < end && Ascii.isSpace(bytes[start])) {
            start++;
        }
        while (start < end && Ascii.isSpace(bytes[end - 1])) {
            end--;
        }
        return new String(bytes, start, end - start, ISO_8859_1).toLowerCase(Locale.ROOT);
    }

    String exact() {
        return new String(bytes, from, to - from, ISO_8859_1);
    }

    String quoted() {
        return Excerpt.quote(bytes, from, to);
    }

    FreshetException invalid() {
        String name = switch (type.kind()) {
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            default -> type.unconstrained().toString();
        };
        return new FreshetException(ErrorCode.INVALID_VALUE, "invalid input syntax for type " + name + ": " + quoted());
    }

    FreshetException outOfRange(String what) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, what + " out of range: " + quoted());
    }
}
