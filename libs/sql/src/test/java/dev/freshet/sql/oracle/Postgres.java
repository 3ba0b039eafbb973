package dev.freshet.sql.oracle;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.sql.bind.Table;
import dev.freshet.testkit.ResultColumn;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Some relations as tables in a real PostgreSQL, which holds their rows and gives the expected answers. */
final class Postgres implements AutoCloseable {
    /** A query's rows, or else its error after the error's code. */
    record Reply(List<List<String>> rows, String error) {
        boolean isUnsupported() {
            return error != null && error.startsWith("0A000");
        }
    }

    private static final Pattern CELL = Pattern.compile("[(,](\"[^\"]*\"|[^,)]*)");
    private static final String REPLIES = """
            CREATE FUNCTION replies(statements text, queries text[]) RETURNS TABLE (query integer, error text, cells text)
            LANGUAGE plpgsql SET jit = off AS $$
            BEGIN
              EXECUTE statements;
              FOR place IN 1 .. cardinality(queries) LOOP
                BEGIN
                  RETURN QUERY EXECUTE format('SELECT %s, NULL::text, q::text FROM (%s) q', place - 1, queries[place]);
                EXCEPTION WHEN OTHERS THEN
                  RETURN QUERY SELECT place - 1, SQLSTATE || ' ' || SQLERRM, NULL::text;
                END;
              END LOOP;
            END $$""";

    private final TestDatabase database = TestPostgres.shared().newDatabase();
    private final List<Table> tables;
    private final Map<String, List<ResultColumn>> described = new HashMap<>();

    Postgres(List<Table> tables) {
        this.tables = tables;
        tables.stream()
                .flatMap(table -> Field.types(table.columns()).stream())
                .filter(type -> type.kind() == Kind.ENUM)
                .distinct()
                .forEach(type ->
                        execute("CREATE TYPE " + type + " AS ENUM (" + list(type.labels(), Postgres::quote) + ")"));
        tables.forEach(this::create);
        execute(REPLIES);
    }

    void execute(String sql) {
        database.execute(sql);
    }

    /** By relation, its present rows in the order of its key. */
    Map<Long, Run> rows() {
        return tables.stream().collect(Collectors.toMap(Table::id, this::rows));
    }

    Answer answer(String query) {
        return new Answer(columns(query), database.rows(query));
    }

    List<ResultColumn> columns(String query) {
        return described.computeIfAbsent(query, database::columns);
    }

    /** Runs some statements and then some queries, all in one round trip. */
    List<Reply> replies(String statements, List<String> queries) {
        List<List<List<String>>> rows = queries.stream()
                .<List<List<String>>>map(query -> new ArrayList<>())
                .toList();
        String[] errors = new String[queries.size()];
        for (List<String> row : database.rows(
                "SELECT * FROM replies(" + quote(statements) + ", ARRAY[" + list(queries, Postgres::quote) + "])")) {
            int query = Integer.parseInt(row.get(0));
            if (row.get(1) != null) {
                errors[query] = row.get(1);
            } else {
                rows.get(query).add(cells(row.get(2)));
            }
        }
        return IntStream.range(0, queries.size())
                .mapToObj(query -> new Reply(rows.get(query), errors[query]))
                .toList();
    }

    /** Takes apart the text of a row, in which no value has a quote or a backslash. */
    private static List<String> cells(String row) {
        return CELL.matcher(row)
                .results()
                .map(cell -> cell.group(1).isEmpty() ? null : cell.group(1).replace("\"", ""))
                .toList();
    }

    /** Prepares the query, so that PostgreSQL infers its parameters' types itself. */
    Answer answer(String query, List<String> parameters) {
        if (parameters.isEmpty()) {
            return answer(query);
        }
        execute("DROP TABLE IF EXISTS answer; PREPARE query AS " + query + "; CREATE TABLE answer AS EXECUTE query ("
                + list(parameters, Postgres::quote) + ")");
        return new Answer(database.columns("TABLE answer"), database.rows("TABLE answer"));
    }

    /** The types that PostgreSQL infers for a query's parameters. */
    List<String> parameterTypes(String query) {
        execute("DROP TABLE IF EXISTS inferred; PREPARE query AS " + query + "; CREATE TABLE inferred AS"
                + " SELECT format_type(unnest(parameter_types), -1) FROM pg_prepared_statements WHERE name = 'query'");
        return database.rows("TABLE inferred").stream().map(row -> row.get(0)).toList();
    }

    @Override
    public void close() {
        database.close();
    }

    private void create(Table table) {
        String columns = list(table.columns(), column -> column.name() + " " + column.type());
        String key = list(table.key(), column -> table.columns().get(column).name());
        execute("CREATE SCHEMA IF NOT EXISTS " + table.name().schema() + "; CREATE TABLE " + name(table) + " ("
                + columns + (table.keyIsPrimary() ? ", PRIMARY KEY (" + key + "))" : ")"));
    }

    private Run rows(Table table) {
        List<Type> types = Field.types(table.columns());
        List<List<String>> rows = database.rows("TABLE " + name(table));
        BatchBuilder batch = new BatchBuilder(types, rows.size());
        for (List<String> row : rows) {
            for (int column = 0; column < types.size(); column++) {
                TextForm.of(types.get(column)).parse(row.get(column), batch.column(column));
            }
            batch.endRow(1);
        }
        return Run.of(RowOrder.of(types, table.key()), batch.build());
    }

    private static String name(Table table) {
        return table.name().schema() + "." + table.name().name();
    }

    private static <T> String list(List<T> items, Function<T, String> spelling) {
        return items.stream().map(spelling).collect(Collectors.joining(", "));
    }

    private static String quote(String text) {
        return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
    }
}
