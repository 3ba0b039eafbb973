package dev.freshet.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.testkit.TestDatabase;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;

/** The TPC-H tables at scale 0.1, and a stream that loads them and then updates a fifth of their rows. */
final class Warehouse implements Names {
    private static final double SCALE = 0.1;
    private static final int STEP_CHANGES = 10_000;

    private static final Map<String, List<Integer>> COMPOUND_KEYS =
            Map.of("lineitem", List.of(0, 3), "partsupp", List.of(0, 1));

    /** Each of these grows by one in an updated row. */
    private static final Set<String> UPDATED = Set.of(
            "l_quantity",
            "l_extendedprice",
            "o_totalprice",
            "o_orderdate",
            "c_acctbal",
            "ps_supplycost",
            "p_retailprice",
            "s_acctbal");

    /** One table's changes at one time. An update is its old row with a negative diff, and then its new one. */
    record Step(Table table, Batch rows, int changes) {}

    private final List<Table> tables = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final Map<Table, List<String>> finalLines = new HashMap<>();

    Warehouse() {
        List<Step> updates = new ArrayList<>();
        Random random = new Random(10);
        List<TpchTable<?>> smallestFirst = List.of(
                TpchTable.REGION,
                TpchTable.NATION,
                TpchTable.SUPPLIER,
                TpchTable.CUSTOMER,
                TpchTable.PART,
                TpchTable.PART_SUPPLIER,
                TpchTable.ORDERS,
                TpchTable.LINE_ITEM);
        for (TpchTable<?> generated : smallestFirst) {
            List<String> lines = new ArrayList<>();
            for (TpchEntity row : generated.createGenerator(SCALE, 1, 1)) {
                // Each value ends with a bar.
                String line = row.toLine();
                lines.add(line.substring(0, line.length() - 1));
            }
            Table table = describe(generated, lines.size());
            tables.add(table);
            for (int from = 0; from < lines.size(); from += STEP_CHANGES) {
                BatchBuilder batch = builder(table);
                lines.subList(from, Math.min(lines.size(), from + STEP_CHANGES))
                        .forEach(line -> add(table, line, 1, batch));
                steps.add(new Step(table, batch.build(), Math.min(STEP_CHANGES, lines.size() - from)));
            }
            if (table.columns().stream().anyMatch(column -> UPDATED.contains(column.name()))) {
                updates.addAll(update(table, lines, random));
            }
            finalLines.put(table, lines);
        }
        Collections.shuffle(updates, random);
        steps.addAll(updates);
    }

    List<Table> tables() {
        return tables;
    }

    List<Step> steps() {
        return steps;
    }

    /** Those of the tables that a query reads. */
    List<Step> steps(Query query) {
        return steps.stream()
                .filter(step -> query.reads(step.table().name().name()))
                .toList();
    }

    /** A table's rows at the end of the stream, each a line with bars between its values. */
    String finalText(Table table) {
        return String.join("\n", requireNonNull(finalLines.get(table))) + "\n";
    }

    /** As PostgreSQL, DuckDB and Flink all take it. */
    static String columnList(Table table) {
        return table.columns().stream()
                .map(column -> column.name() + " "
                        + switch (column.type().kind()) {
                            case NUMERIC -> "decimal(15,2)";
                            case INTEGER -> "integer";
                            case DATE -> "date";
                            default -> "varchar(200)";
                        })
                .collect(Collectors.joining(", "));
    }

    static String keyList(Table table) {
        return table.key().stream()
                .map(index -> table.columns().get(index).name())
                .collect(Collectors.joining(", "));
    }

    /** Gives PostgreSQL the rows at the end of the stream. */
    void copyTo(TestDatabase database) throws SQLException, IOException {
        try (Connection connection = database.connect()) {
            for (Table table : tables) {
                String name = table.name().name();
                database.execute("CREATE TABLE " + name + " (" + columnList(table) + ")");
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY " + name + " FROM STDIN (DELIMITER '|')", new StringReader(finalText(table)));
                database.execute(
                        "ALTER TABLE " + name + " ADD PRIMARY KEY (" + keyList(table) + "); VACUUM ANALYZE " + name);
            }
        }
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        return tables.stream().filter(table -> table.name().equals(name)).findAny();
    }

    @Override
    public List<QualifiedName> all() {
        return tables.stream().map(Table::name).toList();
    }

    private Table describe(TpchTable<?> generated, int rows) {
        List<Field> fields = new ArrayList<>();
        for (TpchColumn<?> column : generated.getColumns()) {
            fields.add(new Field(
                    column.getColumnName(),
                    switch (column.getType().getBase()) {
                        case IDENTIFIER, INTEGER -> Type.INTEGER;
                        case DOUBLE -> Type.numeric(15, 2);
                        case DATE -> Type.DATE;
                        case VARCHAR -> Type.TEXT;
                    }));
        }
        String name = generated.getTableName();
        List<Integer> key = COMPOUND_KEYS.getOrDefault(name, List.of(0));
        return new Table(tables.size() + 1, new QualifiedName("public", name), fields, key, true, List.of(), rows);
    }

    /** Rows are picked all over the table, each at most once. */
    private static List<Step> update(Table table, List<String> lines, Random random) {
        int[] picked =
                random.ints(0, lines.size()).distinct().limit(lines.size() / 5).toArray();
        List<Step> updates = new ArrayList<>();
        for (int from = 0; from < picked.length; from += STEP_CHANGES) {
            int to = Math.min(picked.length, from + STEP_CHANGES);
            BatchBuilder batch = builder(table);
            for (int row : Arrays.copyOfRange(picked, from, to)) {
                add(table, lines.get(row), -1, batch);
                lines.set(row, updated(table, lines.get(row)));
                add(table, lines.get(row), 1, batch);
            }
            updates.add(new Step(table, batch.build(), to - from));
        }
        return updates;
    }

    private static String updated(Table table, String line) {
        String[] values = line.split("\\|", -1);
        for (int index = 0; index < values.length; index++) {
            Field column = table.columns().get(index);
            if (UPDATED.contains(column.name())) {
                values[index] = column.type().equals(Type.DATE)
                        ? LocalDate.parse(values[index]).plusDays(1).toString()
                        : new BigDecimal(values[index]).add(BigDecimal.ONE).toPlainString();
            }
        }
        return String.join("|", values);
    }

    private static BatchBuilder builder(Table table) {
        return new BatchBuilder(Field.types(table.columns()), STEP_CHANGES);
    }

    private static void add(Table table, String line, long diff, BatchBuilder batch) {
        String[] values = line.split("\\|", -1);
        for (int index = 0; index < values.length; index++) {
            TextForm.of(table.columns().get(index).type()).parse(values[index], batch.column(index));
        }
        batch.endRow(diff);
    }
}
