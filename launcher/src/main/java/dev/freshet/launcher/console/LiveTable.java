package dev.freshet.launcher.console;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose rows come over time. Its columns only widen, and the headings are shown again when they do. */
public final class LiveTable {
    private final List<Table.Heading> headings;
    private final int[] widths;

    public LiveTable(List<Table.Heading> headings) {
        this.headings = List.copyOf(headings);
        this.widths = new int[headings.size()];
    }

    /** The lines that go on from those given before. */
    public List<String> lines(List<List<@Nullable String>> rows) {
        int[] before = widths.clone();
        List<String> lines = new Table(headings, rows).lines(widths);
        return Arrays.equals(before, widths) ? lines.subList(Table.HEADING_LINES, lines.size()) : lines;
    }
}
