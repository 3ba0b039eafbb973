package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Turns an upstream table into a subsource and its mirror. */
final class Exports {
    private Exports() {}

    /**
     * Adds a subsource, under a name that is free.
     *
     * @param wanted empty for every column
     */
    static void add(Draft draft, Source source, UpstreamTable table, QualifiedName name, List<ColumnExport> wanted) {
        List<UpstreamColumn> read = new ArrayList<>();
        List<Field> columns = new ArrayList<>();
        if (wanted.isEmpty()) {
            read.addAll(table.columns());
            read.forEach(column -> columns.add(new Field(column.name(), column.type())));
        }
        for (ColumnExport export : wanted) {
            UpstreamColumn column = column(table, export.upstreamName());
            read.add(column);
            columns.add(new Field(export.name(), typeOf(column, export)));
        }
        requireDistinct(columns);

        List<UpstreamColumn> key =
                table.key().stream().map(table.columns()::get).toList();
        Mirror mirror = Mirrors.holding(draft, source, table, read);
        draft.add(id -> new Subsource(
                id,
                name,
                source.id(),
                mirror.id(),
                columns,
                read.stream().map(UpstreamColumn::id).toList(),
                read.containsAll(key) ? positions(key, read) : List.of()));
    }

    static String describe(UpstreamTable table) {
        return "upstream table \"" + table.schema() + "." + table.name() + "\"";
    }

    private static UpstreamColumn column(UpstreamTable table, String name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name))
                .findAny()
                .orElseThrow(() -> new FreshetException(
                        ErrorCode.UNKNOWN_NAME, "column \"" + name + "\" does not exist in " + describe(table)));
    }

    private static Type typeOf(UpstreamColumn column, ColumnExport export) {
        Type cast = export.cast();
        // The parser knows an upstream's own types by name alone.
        if (cast == null || spelling(cast).equals(spelling(column.type()))) {
            return column.type();
        }
        if (!TextCasts.agree(column.type(), cast)) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            "casting column \"" + column.name() + "\" from " + column.type() + " to " + cast
                                    + " is not supported in a subsource")
                    .withHint("Keep the upstream's type here, and cast in a materialized view.");
        }
        return cast;
    }

    /** Case counts only within quotes: PostGIS prints {@code geometry(Point)}, which parses in lower case. */
    private static String spelling(Type type) {
        String[] parts = type.toString().split("\"", -1);
        for (int unquoted = 0; unquoted < parts.length; unquoted += 2) {
            parts[unquoted] = parts[unquoted].toLowerCase(Locale.ROOT);
        }
        return String.join("\"", parts);
    }

    private static void requireDistinct(List<Field> columns) {
        Set<String> names = new HashSet<>();
        for (Field column : columns) {
            if (!names.add(column.name())) {
                throw new FreshetException(
                                ErrorCode.INVALID_STATEMENT,
                                "column \"" + column.name() + "\" specified more than once")
                        .withHint("Rename one of them with AS.");
            }
        }
    }

    private static List<Integer> positions(List<UpstreamColumn> columns, List<UpstreamColumn> within) {
        return columns.stream().map(within::indexOf).toList();
    }
}
