package dev.freshet.dataflow.regex;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;

/** The patterns of SIMILAR TO. */
public final class Similar {
    /** What the first and the second escaped quote become: they enclose the part that {@code substring} gives. */
    private static final List<String> SEPARATORS = List.of("){1,1}?(", "){1,1}(?:");

    private Similar() {}

    /** The regular expression that means the same. An empty {@code escape} is none. */
    public static String toRegex(String pattern, String escape) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new FreshetException(
                    ErrorCode.INVALID_VALUE, "invalid escape string: it must be empty or one character");
        }
        Source source = new Source(pattern);
        StringBuilder out = new StringBuilder("^(?:");
        int separators = 0;
        int brackets = 0;
        // Where the open bracket's first member goes, which may be a ] that closes nothing.
        int firstMember = -1;
        boolean negated = false;
        while (source.peek() != Source.END) {
            if (!escape.isEmpty() && source.accept(escape)) {
                if (brackets == 0 && source.accept("\"")) {
                    if (separators == SEPARATORS.size()) {
                        throw new FreshetException(
                                ErrorCode.INVALID_VALUE,
                                "SQL regular expression may not contain more than two escape-double-quote separators");
                    }
                    out.append(SEPARATORS.get(separators++));
                } else if (source.peek() != Source.END) {
                    out.append('\\').appendCodePoint(source.take());
                }
                continue;
            }
            int character = source.take();
            if (brackets == 0) {
                out.append(outsideBrackets(character));
                brackets = character == '[' ? 1 : 0;
                firstMember = out.length();
                negated = false;
                continue;
            } else if (character == '[') {
                brackets++;
            } else if (character == ']' && out.length() > firstMember) {
                brackets--;
            } else if (character == '^' && out.length() == firstMember && !negated) {
                negated = true;
                firstMember++;
            }
            out.append(character == '\\' ? "\\" : "").appendCodePoint(character);
        }
        return out.append(")$").toString();
    }

    private static String outsideBrackets(int character) {
        return switch (character) {
            case '%' -> ".*";
            case '_' -> ".";
            case '(' -> "(?:";
            case '\\', '.', '^', '$' -> "\\" + (char) character;
            default -> Character.toString(character);
        };
    }
}
