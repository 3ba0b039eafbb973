package dev.freshet.launcher.console;

import dev.freshet.columns.error.FreshetException;
import java.util.ArrayList;
import java.util.List;

/** Failures and notices as people or scripts read them. */
public final class ErrorText {
    /** How many characters of a long line are shown on each side of a fault. */
    private static final int CONTEXT = 60;

    private ErrorText() {}

    public static String oneLine(FreshetException failure) {
        String detail = failure.detail().strip().replaceAll("\\s*\\R\\s*", " ");
        String sentence = detail.endsWith(".") ? detail : detail + ".";
        return "freshet: " + Cells.printable(failure.hint() == null ? sentence : sentence + " " + failure.hint());
    }

    /** A failure for scripts, with the fields of the server's problems. */
    public static JsonLine json(FreshetException failure) {
        return new JsonLine()
                .with("code", failure.code().wireName())
                .with("detail", failure.detail())
                .with("hint", failure.hint());
    }

    /** As {@link #inScript}, for scripts: the fault's line and column count from 1. */
    public static JsonLine jsonInScript(FreshetException failure, String script, int start) {
        int index = indexOfFault(failure, script, start);
        if (index < 0) {
            return json(failure);
        }
        int column = 1 + script.codePointCount(script.lastIndexOf('\n', index - 1) + 1, index);
        return json(failure).with("line", lineNumber(script, index)).with("column", column);
    }

    public static String notice(String notice) {
        return "NOTICE: " + Cells.printable(notice);
    }

    /**
     * The failure of a statement, with a caret under its position.
     *
     * @param start the index in {@code script} at which the text that was sent begins
     */
    public static List<String> inScript(FreshetException failure, String script, int start) {
        List<String> lines = new ArrayList<>();
        lines.add("ERROR: " + Cells.printable(failure.detail()));
        int index = indexOfFault(failure, script, start);
        if (index >= 0) {
            lines.addAll(pointAt(script, index));
        }
        String hint = failure.hint();
        if (hint != null) {
            lines.add("HINT: "
                    + String.join("\n", hint.lines().map(Cells::printable).toList()));
        }
        return lines;
    }

    /** Negative if the failure has no position. */
    private static int indexOfFault(FreshetException failure, String script, int start) {
        Integer position = failure.position();
        if (position == null || position < 1) {
            return -1;
        }
        return script.offsetByCodePoints(start, Math.min(position - 1, script.codePointCount(start, script.length())));
    }

    private static long lineNumber(String script, int index) {
        return 1 + script.chars().limit(index).filter(each -> each == '\n').count();
    }

    private static List<String> pointAt(String script, int index) {
        int lineStart = script.lastIndexOf('\n', index - 1) + 1;
        int lineEnd = script.indexOf('\n', index);
        String before = script.substring(lineStart, index);
        String after = script.substring(index, lineEnd < 0 ? script.length() : lineEnd);
        if (before.codePointCount(0, before.length()) > CONTEXT) {
            before = "..." + before.substring(before.offsetByCodePoints(before.length(), -CONTEXT));
        }
        if (after.codePointCount(0, after.length()) > CONTEXT) {
            after = after.substring(0, after.offsetByCodePoints(0, CONTEXT)) + "...";
        }
        String lead = "LINE " + lineNumber(script, index) + ": " + shown(before);
        return List.of(lead + shown(after), " ".repeat(Cells.width(lead)) + "^");
    }

    private static String shown(String sql) {
        return Cells.printable(sql.replace('\t', ' '));
    }
}
