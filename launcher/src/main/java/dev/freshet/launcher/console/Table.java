package dev.freshet.launcher.console;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Rows of text under headings. NULL is shown as nothing. */
public record Table(List<Heading> headings, List<List<@Nullable String>> rows) {
    /** How many of a table's lines come before its rows. */
    public static final int HEADING_LINES = 2;

    /** A column's name; a numeric one is aligned to the right. */
    public record Heading(String name, boolean numeric) {}

    /** The headings, a rule and the rows. */
    public List<String> lines() {
        return lines(new int[headings.size()]);
    }

    /** Lays the table out with columns of at least these widths, and raises those that are too small. */
    List<String> lines(int[] widths) {
        List<List<String>> cells = new ArrayList<>();
        cells.add(headings.stream().map(each -> Cells.printable(each.name)).toList());
        for (List<@Nullable String> row : rows) {
            List<String> shown = new ArrayList<>(row.size());
            for (String value : row) {
                shown.add(value == null ? "" : Cells.printable(value));
            }
            cells.add(shown);
        }

        StringJoiner rule = new StringJoiner("+");
        for (int column = 0; column < widths.length; column++) {
            for (List<String> row : cells) {
                widths[column] = Math.max(widths[column], Cells.width(row.get(column)));
            }
            rule.add("-".repeat(widths[column] + 2));
        }

        List<String> lines = new ArrayList<>();
        cells.forEach(row -> lines.add(line(row, widths)));
        lines.add(1, rule.toString());
        return lines;
    }

    private String line(List<String> row, int[] widths) {
        StringJoiner line = new StringJoiner(" | ", " ", "");
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - Cells.width(cell));
            line.add(headings.get(column).numeric ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing();
    }
}
