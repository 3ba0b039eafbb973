package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.JsonLine;
import dev.freshet.launcher.console.Table;
import dev.freshet.launcher.console.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code freshet status}. */
@Command(
        name = "status",
        sortOptions = false,
        description = "Show the sources with their lag, and the relations with their progress.")
public final class StatusCommand implements Runnable {
    private static final String SOURCES =
            "SELECT name, kind, status, lag_seconds, retained_log_bytes, error FROM freshet.sources ORDER BY name";
    private static final String RELATIONS = "SELECT \"schema\", name, kind, status, loaded_rows, estimated_rows,"
            + " row_count, bytes, error FROM freshet.relations ORDER BY 1, 2";
    private static final String FAILING_ROWS =
            "SELECT \"schema\", relation AS name, sum(occurrences)::bigint AS failing_rows,"
                    + " min(message) AS error FROM freshet.errors GROUP BY 1, 2 ORDER BY 1, 2";
    private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB", "PB");

    private final Terminal terminal;

    @Mixin
    private final ClientOptions options = new ClientOptions();

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A column of the report, and how it is made from a row's values by name. */
    private record Shown(String name, boolean numeric, Function<Row, @Nullable String> value) {}

    private record Row(List<String> names, List<@Nullable String> values) {
        @Nullable
        String get(String name) {
            return values.get(names.indexOf(name));
        }

        boolean isOfSameRelation(Row other) {
            return Objects.equals(get("schema"), other.get("schema")) && Objects.equals(get("name"), other.get("name"));
        }

        Row with(String name, @Nullable String value) {
            List<@Nullable String> changed = new ArrayList<>(values);
            changed.set(names.indexOf(name), value);
            return new Row(names, changed);
        }
    }

    @Override
    public void run() {
        Client client = options.client();
        if (options.json()) {
            String sources =
                    ifGranted(() -> client.runForJson(SOURCES, Map.of())).orElse("null");
            String relations = client.runForJson(RELATIONS, Map.of());
            String failing =
                    ifCountable(() -> client.runForJson(FAILING_ROWS, Map.of())).orElse("null");
            terminal.out()
                    .println("{\"sources\":" + sources + ",\"relations\":" + relations + ",\"failing\":" + failing
                            + "}");
            return;
        }
        Optional<List<Row>> sources = ifGranted(() -> rows(client, SOURCES));
        List<Row> relations = rows(client, RELATIONS);
        List<Row> failing = ifCountable(() -> rows(client, FAILING_ROWS)).orElse(List.of());
        sources.ifPresent(this::printSources);
        printRelations(relations.stream()
                .map(relation -> withFailingRows(relation, failing))
                .toList());
    }

    private static List<Row> rows(Client client, String query) {
        Table table = client.run(query).table();
        List<String> names = table.headings().stream().map(Table.Heading::name).toList();
        return table.rows().stream().map(row -> new Row(names, row)).toList();
    }

    /** A relation that has failed as a whole lists that among its errors, and has said so already. */
    private static Row withFailingRows(Row relation, List<Row> failing) {
        Row own = failing.stream().filter(relation::isOfSameRelation).findAny().orElse(null);
        if (own == null || "failed".equals(relation.get("status"))) {
            return relation;
        }
        String count = own.get("failing_rows");
        Row marked = relation.with(
                "status", relation.get("status") + ", " + count + ("1".equals(count) ? " row fails" : " rows fail"));
        return relation.get("error") == null ? marked.with("error", own.get("error")) : marked;
    }

    /** Counting reads every error. If there are too many for that, the rest of the report is needed all the more. */
    private <T> Optional<T> ifCountable(Supplier<T> count) {
        try {
            return ifGranted(count);
        } catch (FreshetException e) {
            String notice = "the rows that fail could not be counted: " + e.detail();
            terminal.err().println(options.json() ? new JsonLine().with("notice", notice) : ErrorText.notice(notice));
            return Optional.empty();
        }
    }

    /** A limited reader may not read the sources or errors, and still has relations to show. */
    private static <T> Optional<T> ifGranted(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (FreshetException e) {
            if (e.code() == ErrorCode.FORBIDDEN) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void printSources(List<Row> sources) {
        print(
                sources,
                "No sources yet. Add one: CREATE SOURCE shop FROM POSTGRES 'postgresql://...' FOR ALL TABLES",
                new Shown("source", false, row -> row.get("name")),
                new Shown("kind", false, row -> row.get("kind")),
                new Shown("status", false, row -> row.get("status")),
                new Shown("lag", true, row -> seconds(row.get("lag_seconds"))),
                new Shown("log held upstream", true, row -> bytes(row.get("retained_log_bytes"))));
        terminal.out().println();
    }

    private void printRelations(List<Row> relations) {
        print(
                relations,
                "No relations yet.",
                new Shown("relation", false, row -> row.get("schema") + "." + row.get("name")),
                new Shown("kind", false, row -> row.get("kind")),
                new Shown("status", false, row -> row.get("status")),
                new Shown("rows", true, StatusCommand::progress),
                new Shown("size", true, row -> bytes(row.get("bytes"))));
    }

    private void print(List<Row> rows, String ifEmpty, Shown... always) {
        if (rows.isEmpty()) {
            terminal.out().println(ifEmpty);
            return;
        }
        List<Shown> columns = new ArrayList<>(Arrays.asList(always));
        if (rows.stream().anyMatch(row -> row.get("error") != null)) {
            columns.add(new Shown("error", false, row -> row.get("error")));
        }
        List<List<@Nullable String>> cells = new ArrayList<>();
        for (Row row : rows) {
            List<@Nullable String> values = new ArrayList<>();
            columns.forEach(column -> values.add(column.value.apply(row)));
            cells.add(values);
        }
        List<Table.Heading> headings = columns.stream()
                .map(column -> new Table.Heading(column.name, column.numeric))
                .toList();
        new Table(headings, cells).lines().forEach(terminal.out()::println);
    }

    private static @Nullable String progress(Row row) {
        String loaded = row.get("loaded_rows");
        return loaded == null ? row.get("row_count") : Load.bar(loaded, row.get("estimated_rows"));
    }

    private static @Nullable String seconds(@Nullable String value) {
        return value == null ? null : String.format(Locale.ROOT, "%.1f s", Double.parseDouble(value));
    }

    private static @Nullable String bytes(@Nullable String value) {
        if (value == null) {
            return null;
        }
        String shown = value + " B";
        double amount = Double.parseDouble(value);
        for (int unit = 0; amount >= 1000 && unit < BYTE_UNITS.size(); unit++) {
            amount /= 1000;
            shown = String.format(Locale.ROOT, "%.1f %s", amount, BYTE_UNITS.get(unit));
        }
        return shown;
    }
}
