package dev.freshet.launcher.client;

import dev.freshet.launcher.console.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The answer to a request, with values in their text form. A catalog statement's table has no columns. */
public record Answer(Table table, List<String> notices) {
    private static final Pattern NUMERIC =
            Pattern.compile("smallint|integer|bigint|real|double precision|numeric(\\(.*\\))?");

    static Answer of(Json body) {
        List<Table.Heading> headings = headings(body);
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Json row : body.get("rows").elements()) {
            List<@Nullable String> values = new ArrayList<>(headings.size());
            row.elements().forEach(value -> values.add(value.text()));
            rows.add(values);
        }
        List<String> notices = body.get("notices").elements().stream()
                .map(notice -> String.valueOf(notice.text()))
                .toList();
        return new Answer(new Table(headings, rows), notices);
    }

    /** The headings for the {@code columns} of an answer, or of a feed's line. */
    static List<Table.Heading> headings(Json body) {
        return body.get("columns").elements().stream()
                .map(column -> new Table.Heading(
                        String.valueOf(column.get("name").text()),
                        NUMERIC.matcher(String.valueOf(column.get("type").text()))
                                .matches()))
                .toList();
    }
}
