package dev.freshet.dataflow.regex;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;

/** A place in a pattern, and the reading of what stands for characters: escapes and brackets. */
final class Source {
    static final int END = -1;

    private final String text;
    private int position;

    Source(String text) {
        this.text = text;
    }

    static FreshetException invalid(String cause) {
        return new FreshetException(ErrorCode.INVALID_VALUE, "invalid regular expression: " + cause);
    }

    static FreshetException unsupported(String what) {
        return new FreshetException(ErrorCode.UNSUPPORTED, what + " in a regular expression is not supported");
    }

    int peek() {
        return position < text.length() ? text.codePointAt(position) : END;
    }

    /** The UTF-16 unit that lies so far ahead. */
    int peek(int distance) {
        return position + distance < text.length() ? text.charAt(position + distance) : END;
    }

    int take() {
        int character = peek();
        position += character == END ? 0 : Character.charCount(character);
        return character;
    }

    boolean accept(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    /** Takes everything up to and including {@code closer}, and gives what came before it. */
    String takeUntil(String closer, String complaint) {
        int end = text.indexOf(closer, position);
        if (end < 0) {
            throw invalid(complaint);
        }
        String taken = text.substring(position, end);
        position = end + closer.length();
        return taken;
    }

    /** Reads from {@code least} to {@code most} digits as a number no greater than the last character's. */
    int number(int radix, int least, int most, String complaint) {
        int value = 0;
        int count = 0;
        for (; count < most && peek() < 0x80 && Character.digit(peek(), radix) >= 0; count++) {
            value = value * radix + Character.digit(take(), radix);
            if (value > Character.MAX_CODE_POINT) {
                throw invalid(complaint);
            }
        }
        if (count < least) {
            throw invalid(complaint);
        }
        return value;
    }

    /** Adds the class that comes next, if an escape such as {@code \d} does. */
    boolean acceptClassEscape(Characters set) {
        int kind = peek() == '\\' ? "dswDSW".indexOf(peek(1)) : -1;
        if (kind >= 0) {
            position += 2;
            set.addClass(List.of("digit", "space", "word").get(kind % 3), kind >= 3);
        }
        return kind >= 0;
    }

    /** One character, as itself or as an escape. */
    int character() {
        if (!accept("\\")) {
            return take();
        }
        String complaint = "invalid escape \\ sequence";
        if (Characters.isDigit(peek())
                && peek() != '0'
                && !(Characters.isDigit(peek(1)) && Characters.isDigit(peek(2)))) {
            throw unsupported("a back reference");
        } else if (Characters.isDigit(peek())) {
            return number(8, 1, peek() < '4' ? 3 : 2, complaint);
        }
        int letter = take();
        int named = "abBefnrtv".indexOf(letter);
        if (named >= 0) {
            return "\007\b\\\033\f\n\r\t\013".charAt(named);
        } else if (letter == 'c' && peek() != END) {
            return take() & 0x1F;
        } else if (letter == 'x') {
            return number(16, 1, 255, complaint);
        } else if (letter == 'u' || letter == 'U') {
            int digits = letter == 'u' ? 4 : 8;
            return number(16, digits, digits, complaint);
        } else if (letter == END || (letter < 0x80 && Character.isLetter(letter))) {
            throw invalid(complaint);
        }
        return letter;
    }

    /** The rest of a bracket expression, after its {@code [}. */
    Characters bracket(RegexFlags flags) {
        Characters set = new Characters(flags.ignoreCase());
        boolean negated = accept("^");
        do {
            if (accept("[:")) {
                set.addClass(takeUntil(":]", "brackets [] not balanced"), false);
            } else if (!acceptClassEscape(set)) {
                int first = member();
                int last = startsRange() && accept("-") ? member() : first;
                if (last < first) {
                    throw invalid("invalid character range");
                }
                set.add(first, last);
            }
            if (startsRange()) {
                throw invalid("invalid character range");
            }
        } while (!accept("]"));
        if (negated && flags.stopsAtNewline()) {
            set.add('\n', '\n');
        }
        return negated ? set.negate() : set;
    }

    private boolean startsRange() {
        return peek() == '-' && peek(1) != ']';
    }

    private int member() {
        if (peek() == END) {
            throw invalid("brackets [] not balanced");
        }
        if (peek() != '[' || (peek(1) != '.' && peek(1) != '=')) {
            return character();
        }
        take();
        String element = takeUntil(Character.toString(take()) + "]", "brackets [] not balanced");
        if (element.codePointCount(0, element.length()) != 1) {
            throw unsupported("a named collating element");
        }
        return element.codePointAt(0);
    }
}
