package dev.freshet.sql.parse;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads quoted strings and identifiers. Each method starts at the opening quote and gives the value. */
final class Quotes {
    private static final int MAX_TAG_LENGTH = 63;

    private final Characters input;

    Quotes(Characters input) {
        this.input = input;
    }

    String identifier() {
        int start = input.index();
        input.take();
        do {
            input.skipWhile(character -> character != '"');
        } while (input.skip("\"\""));
        String name = input.since(start + 1);
        if (!input.skip("\"")) {
            throw Refusals.syntax("unterminated quoted identifier", start + 1);
        }
        if (name.isEmpty()) {
            throw Refusals.syntax("zero-length quoted identifier", start + 1);
        }
        return name.replace("\"\"", "\"");
    }

    String dollarString() {
        int start = input.index();
        input.take();
        input.skipWhile(character -> Characters.isLetter(character) || Characters.isDigit(character));
        if (input.index() - start > MAX_TAG_LENGTH || !input.skip("$")) {
            throw Refusals.syntax("syntax error at or near \"$\"", start + 1);
        }
        String tag = input.since(start);
        int from = input.index();
        while (!input.isAt(tag)) {
            if (input.take() == Characters.END) {
                throw Refusals.syntax("unterminated dollar-quoted string", start + 1);
            }
        }
        String value = input.since(from);
        input.skip(tag);
        return value;
    }

    /** A string in single quotes, whose token began at {@code start}. */
    String string(int start, boolean escapes) {
        StringBuilder value = new StringBuilder();
        input.take();
        while (true) {
            if (input.skip("''")) {
                value.append('\'');
            } else if (input.skip("'")) {
                if (!skipToContinuation()) {
                    return value.toString();
                }
            } else if (escapes && input.peek() == '\\') {
                appendEscape(value, start);
            } else {
                value.appendCodePoint(takeWithin(start));
            }
        }
    }

    /** Two strings with only white space between them, a line break included, are one. */
    private boolean skipToContinuation() {
        int end = input.index();
        boolean newline = false;
        while (Characters.isSpace(input.peek()) || input.isAt("--")) {
            if (input.skip("--")) {
                input.skipWhile(character -> !Characters.isNewline(character));
            } else {
                newline |= Characters.isNewline(input.take());
            }
        }
        if (newline && input.skip("'")) {
            return true;
        }
        input.seek(end);
        return false;
    }

    private void appendEscape(StringBuilder value, int start) {
        if (isAtByteEscape()) {
            value.append(byteEscapes(start));
            return;
        }
        input.take();
        int escaped = takeWithin(start);
        value.appendCodePoint(
                switch (escaped) {
                    case 'b' -> '\b';
                    case 'f' -> '\f';
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    case 't' -> '\t';
                    case 'u' -> codePoint(4, start);
                    case 'U' -> codePoint(8, start);
                    default -> escaped;
                });
    }

    private boolean isAtByteEscape() {
        return input.peek() == '\\'
                && (isDigit(input.peek(1), 8) || (input.peek(1) == 'x' && isDigit(input.peek(2), 16)));
    }

    /** Octal and hexadecimal escapes give bytes, and several may make one character. */
    private CharSequence byteEscapes(int start) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (isAtByteEscape()) {
            input.take();
            bytes.write((int) (input.skip("x") ? digits(16, 2) : digits(8, 3)));
        }
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray()));
        } catch (CharacterCodingException invalid) {
            throw Refusals.syntax("a string's escapes are not valid UTF-8", start + 1);
        }
    }

    private int codePoint(int length, int start) {
        int from = input.index();
        long value = digits(16, length);
        if (input.index() - from < length || value > Character.MAX_CODE_POINT) {
            throw Refusals.syntax("invalid Unicode escape", start + 1);
        }
        return (int) value;
    }

    private long digits(int radix, int most) {
        long value = 0;
        for (int count = 0; count < most && isDigit(input.peek(), radix); count++) {
            value = value * radix + Character.digit(input.take(), radix);
        }
        return value;
    }

    private static boolean isDigit(int character, int radix) {
        return character < 0x80 && Character.digit(character, radix) >= 0;
    }

    private int takeWithin(int start) {
        if (input.peek() == Characters.END) {
            throw Refusals.syntax("unterminated quoted string", start + 1);
        }
        return input.take();
    }
}
