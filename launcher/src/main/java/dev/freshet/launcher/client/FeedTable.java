package dev.freshet.launcher.client;

import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.LiveTable;
import dev.freshet.launcher.console.Table;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A feed as people read it: a row for each change, under its time and count. Its values must be in text form. */
final class FeedTable implements FeedPrinter {
    /** Keeps every digit, so that a time can be given back as {@code --after}. */
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    private static final int ROWS_LAID_OUT_TOGETHER = 1_000;

    private final PrintWriter out;
    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private List<Table.Heading> columns = List.of();
    private @Nullable LiveTable table;

    FeedTable(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void print(String line, Json parsed) {
        switch (String.valueOf(parsed.get("type").text())) {
            case "columns" -> begin(Answer.headings(parsed));
            case "change" -> add(parsed);
            default -> flush();
        }
    }

    @Override
    public String notice(String text) {
        return ErrorText.notice(text);
    }

    private void begin(List<Table.Heading> newColumns) {
        if (table != null) {
            flush();
            out.println();
        }
        columns = newColumns;
        List<Table.Heading> headings =
                new ArrayList<>(List.of(new Table.Heading("time", false), new Table.Heading("diff", true)));
        headings.addAll(columns);
        table = new LiveTable(headings);
    }

    private void add(Json change) {
        long micros = Long.parseLong(String.valueOf(change.get("time").text()));
        String diff = String.valueOf(change.get("diff").text());
        List<@Nullable String> row = new ArrayList<>();
        row.add(TIME.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
        row.add(diff.startsWith("-") ? diff : "+" + diff);
        columns.forEach(column -> row.add(change.get("row").get(column.name()).text()));
        rows.add(row);
        if (rows.size() == ROWS_LAID_OUT_TOGETHER) {
            flush();
        }
    }

    private void flush() {
        if (table != null) {
            table.lines(rows).forEach(line -> out.append(line).append('\n'));
        }
        rows.clear();
    }
}
