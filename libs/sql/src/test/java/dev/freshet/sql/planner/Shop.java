package dev.freshet.sql.planner;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.command.Command;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.syntax.Statement;
import java.util.List;
import java.util.Optional;

/** The relations that the planner's tests query. */
public final class Shop implements Names {
    public static final Shop NAMES = new Shop();
    static final Type MOOD = Type.enumOf("mood", List.of("sad", "ok", "glad"));

    static final List<Table> TABLES = List.of(
            table(
                    1,
                    "public",
                    "regions",
                    5,
                    List.of(0),
                    List.of(),
                    new Field("region", Type.of(Kind.VARCHAR, 10)),
                    new Field("tax", Type.REAL)),
            table(
                    2,
                    "public",
                    "customers",
                    1_000,
                    List.of(0),
                    List.of(List.of(2), List.of(3)),
                    new Field("id", Type.INTEGER),
                    new Field("name", Type.of(Kind.VARCHAR, 20)),
                    new Field("region", Type.TEXT),
                    new Field("score", Type.REAL),
                    new Field("mood", MOOD),
                    new Field("code", Type.of(Kind.CHAR, 3)),
                    new Field("notes", Type.JSON)),
            table(
                    3,
                    "public",
                    "orders",
                    100_000,
                    List.of(0),
                    List.of(List.of(1, 4), List.of(4)),
                    new Field("id", Type.BIGINT),
                    new Field("customer_id", Type.BIGINT),
                    new Field("status", Type.TEXT),
                    new Field("total", Type.numeric(12, 2)),
                    new Field("placed", Type.TIMESTAMP)),
            table(
                    4,
                    "sales",
                    "lines",
                    400_000,
                    List.of(0, 1),
                    List.of(),
                    new Field("order_id", Type.INTEGER),
                    new Field("line", Type.SMALLINT),
                    new Field("quantity", Type.INTEGER),
                    new Field("price", Type.NUMERIC)));

    private Shop() {}

    static PlannedQuery read(String sql) {
        return Planner.planRead(Statements.parseQuery(sql, 0), NAMES);
    }

    static PlannedQuery view(String query) {
        return createView("CREATE MATERIALIZED VIEW v AS " + query);
    }

    static PlannedQuery createView(String sql) {
        Statement.Change change = (Statement.Change) Statements.parse(sql).get(0);
        return Planner.planView((Command.CreateView) change.command(), NAMES);
    }

    static Table table(long id) {
        return TABLES.get((int) id - 1);
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        return TABLES.stream().filter(table -> table.name().equals(name)).findAny();
    }

    @Override
    public List<QualifiedName> all() {
        return TABLES.stream().map(Table::name).toList();
    }

    private static Table table(
            long id,
            String schema,
            String name,
            long rows,
            List<Integer> key,
            List<List<Integer>> indexes,
            Field... columns) {
        return new Table(id, new QualifiedName(schema, name), List.of(columns), key, true, indexes, rows);
    }
}
