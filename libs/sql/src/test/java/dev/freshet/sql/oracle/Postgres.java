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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Some relations as tables in a real PostgreSQL, which holds their rows and gives the expected answers. */
final class Postgres implements AutoCloseable {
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
    }

    void execute(String sql) {
        database.execute(sql);
    }

    /** By relation, its present rows in the order of its key. */
    Map<Long, Run> rows() {
        return tables.stream().collect(Collectors.toMap(Table::id, this::rows));
    }

    Answer answer(String query) {
        return new Answer(described.computeIfAbsent(query, database::columns), database.rows(query));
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
