package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.CHAR;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.vector.BytesColumn;
import java.util.Arrays;
import java.util.List;

/** LIKE and ILIKE. A match takes at worst the text's length times the pattern's, however many wildcards it has. */
final class Like {
    // A compiled pattern is code points and these.
    private static final int ONE_CHARACTER = -1;
    private static final int RUN = -2;
    private static final int DANGLING_ESCAPE = -3;

    private Like() {}

    static void define(Library library) {
        operator(library.define("~~", "LIKE: % matches any run of characters, and _ any one."), false, true);
        operator(library.define("!~~", "NOT LIKE."), false, false);
        operator(library.define("~~*", "ILIKE: LIKE, ignoring case."), true, true);
        operator(library.define("!~~*", "NOT ILIKE."), true, false);
        library.define("like_escape", "Rewrites a pattern that has another ESCAPE character to use the backslash.")
                .form(List.of(TEXT, TEXT), TEXT, Kernels.toBytes(Like::rewriteEscapes));
    }

    private static void operator(Library.Forms forms, boolean ignoreCase, boolean wanted) {
        Definition.Implementation implementation = types -> {
            Remembered<int[]> pattern = new Remembered<>(1, row -> compile(row.copyString(1), ignoreCase));
            return Kernels.toBoolean(
                    row -> matches(pattern.at(row), row.bytes(0), row.start(0), row.end(0), ignoreCase) == wanted);
        };
        // A char is matched with its padding, which a cast to text would remove.
        forms.boundForm(List.of(TEXT, TEXT), BOOLEAN, implementation)
                .boundForm(List.of(CHAR, TEXT), BOOLEAN, implementation);
    }

    private static int[] compile(String pattern, boolean ignoreCase) {
        int[] characters = pattern.codePoints()
                .map(character -> fold(character, ignoreCase))
                .toArray();
        int[] steps = new int[characters.length];
        int count = 0;
        int next = 0;
        while (next < characters.length) {
            int character = characters[next++];
            steps[count++] = switch (character) {
                case '%' -> RUN;
                case '_' -> ONE_CHARACTER;
                case '\\' -> next < characters.length ? characters[next++] : DANGLING_ESCAPE;
                default -> character;
            };
        }
        return Arrays.copyOf(steps, count);
    }

    /** Only the latest run is ever lengthened: whatever an earlier one could absorb, it can too. */
    private static boolean matches(int[] steps, byte[] text, int from, int to, boolean ignoreCase) {
        int step = 0;
        int offset = from;
        int stepAfterRun = -1;
        int runEnd = from;
        while (offset < to) {
            boolean more = step < steps.length;
            if (more && steps[step] == RUN) {
                stepAfterRun = ++step;
                runEnd = offset;
                if (step == steps.length) {
                    return true;
                }
            } else if (more && accepts(steps[step], fold(CodePoints.read(text, offset), ignoreCase))) {
                step++;
                offset += CodePoints.width(text[offset]);
            } else if (stepAfterRun >= 0) {
                step = stepAfterRun;
                runEnd += CodePoints.width(text[runEnd]);
                offset = runEnd;
            } else {
                return false;
            }
        }
        while (step < steps.length && steps[step] == RUN) {
            step++;
        }
        return step == steps.length;
    }

    private static boolean accepts(int step, int character) {
        if (step == DANGLING_ESCAPE) {
            throw Errors.invalid("LIKE pattern must not end with escape character");
        }
        return step == character || step == ONE_CHARACTER;
    }

    private static int fold(int character, boolean ignoreCase) {
        return ignoreCase ? Character.toLowerCase(character) : character;
    }

    private static void rewriteEscapes(Row row, BytesColumn.Builder out) {
        int escapeLength = CodePoints.count(row.bytes(1), row.start(1), row.end(1));
        if (escapeLength > 1) {
            throw Errors.invalid("invalid escape string: it must be empty or one character");
        }
        int escape = escapeLength == 0 ? -1 : CodePoints.read(row.bytes(1), row.start(1));
        byte[] pattern = row.bytes(0);
        boolean escaped = false;
        for (int offset = row.start(0); offset < row.end(0); offset += CodePoints.width(pattern[offset])) {
            int character = CodePoints.read(pattern, offset);
            boolean startsEscape = !escaped && character == escape;
            if (startsEscape || (!escaped && character == '\\')) {
                out.write((byte) '\\');
            }
            if (!startsEscape) {
                CodePoints.write(character, out);
            }
            escaped = startsEscape;
        }
        out.endValue();
    }
}
