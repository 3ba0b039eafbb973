package dev.freshet.sql.parse;

import java.util.function.IntPredicate;

/** A cursor over SQL text that counts in code points, as positions do. */
final class Characters {
    static final int END = -1;

    private final int[] text;
    private final int offset;
    private int next;

    /** The text stands {@code offset} characters into its request, and indexes count from the request's start. */
    Characters(String text, int offset) {
        this.text = text.codePoints().toArray();
        this.offset = offset;
    }

    int index() {
        return offset + next;
    }

    void seek(int index) {
        next = index - offset;
    }

    int peek() {
        return peek(0);
    }

    int peek(int ahead) {
        return next + ahead < text.length ? text[next + ahead] : END;
    }

    int take() {
        return next < text.length ? text[next++] : END;
    }

    boolean isAt(String expected) {
        for (int unit = 0, ahead = 0; unit < expected.length(); ahead++) {
            int character = expected.codePointAt(unit);
            if (peek(ahead) != character) {
                return false;
            }
            unit += Character.charCount(character);
        }
        return true;
    }

    /** Moves past {@code expected} if it comes next. */
    boolean skip(String expected) {
        if (!isAt(expected)) {
            return false;
        }
        next += expected.codePointCount(0, expected.length());
        return true;
    }

    void skipWhile(IntPredicate test) {
        while (next < text.length && test.test(text[next])) {
            next++;
        }
    }

    String slice(int from, int to) {
        return new String(text, from - offset, to - from);
    }

    String since(int from) {
        return slice(from, index());
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static boolean isLetter(int character) {
        return (character >= 'a' && character <= 'z')
                || (character >= 'A' && character <= 'Z')
                || character == '_'
                || (character >= 0x80 && !isFalseSpace(character));
    }

    /** What looks like a space, or like nothing, and comes with text that is copied from a page. */
    static boolean isFalseSpace(int character) {
        return character >= 0x80 && (Character.isSpaceChar(character) || character == 0x200B || character == 0xFEFF);
    }

    static boolean isSpace(int character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    static boolean isNewline(int character) {
        return character == '\n' || character == '\r';
    }
}
