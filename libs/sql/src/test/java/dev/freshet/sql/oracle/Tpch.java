package dev.freshet.sql.oracle;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchEntity;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The tables of the TPC's benchmark H, at scale 0.01. */
record Tpch(List<Table> tables) implements Names {
    private static final double SCALE = 0.01;
    private static final Map<String, Type> PLAIN_TYPES =
            Map.of("integer", Type.INTEGER, "decimal", Type.numeric(15, 2), "date", Type.DATE);

    static final Tpch INDEXED = new Tpch(List.of(
            table(1, "region", 5, "r_regionkey integer, r_name char 25, r_comment varchar 152", List.of(0), List.of()),
            table(
                    2,
                    "nation",
                    25,
                    "n_nationkey integer, n_name char 25, n_regionkey integer, n_comment varchar 152",
                    List.of(0),
                    List.of(List.of(2))),
            table(3, "supplier", 100, """
                    s_suppkey integer, s_name char 25, s_address varchar 40, s_nationkey integer, s_phone char 15,
                    s_acctbal decimal, s_comment varchar 101""", List.of(0), List.of(List.of(3))),
            table(4, "customer", 1_500, """
                    c_custkey integer, c_name varchar 25, c_address varchar 40, c_nationkey integer, c_phone char 15,
                    c_acctbal decimal, c_mktsegment char 10, c_comment varchar 117""", List.of(0), List.of(List.of(3))),
            table(5, "part", 2_000, """
                    p_partkey integer, p_name varchar 55, p_mfgr char 25, p_brand char 10, p_type varchar 25,
                    p_size integer, p_container char 10, p_retailprice decimal, p_comment varchar 23""", List.of(0), List.of()),
            table(6, "partsupp", 8_000, """
                    ps_partkey integer, ps_suppkey integer, ps_availqty integer, ps_supplycost decimal,
                    ps_comment varchar 199""", List.of(0, 1), List.of(List.of(1))),
            table(7, "orders", 15_000, """
                    o_orderkey integer, o_custkey integer, o_orderstatus char 1, o_totalprice decimal, o_orderdate date,
                    o_orderpriority char 15, o_clerk char 15, o_shippriority integer, o_comment varchar 79""", List.of(0), List.of(List.of(1))),
            table(8, "lineitem", 60_000, """
                    l_orderkey integer, l_partkey integer, l_suppkey integer, l_linenumber integer, l_quantity decimal,
                    l_extendedprice decimal, l_discount decimal, l_tax decimal, l_returnflag char 1,
                    l_linestatus char 1, l_shipdate date, l_commitdate date, l_receiptdate date,
                    l_shipinstruct char 25, l_shipmode char 10, l_comment varchar 44""", List.of(0, 3), List.of(List.of(1, 2), List.of(2)))));

    /** The same tables with their primary keys alone. */
    Tpch withoutIndexes() {
        return new Tpch(tables.stream()
                .map(table -> table(
                        table.id(),
                        table.name().name(),
                        table.estimatedRows(),
                        table.columns(),
                        table.key(),
                        List.of()))
                .toList());
    }

    /** Fills the tables, and indexes them so that PostgreSQL is quick with the correlated subqueries. */
    static void load(Postgres postgres) {
        Distributions distributions = Distributions.getDefaultDistributions();
        // The standard pool, from which comments are cut, takes 300 MB.
        TextPool text = new TextPool(1 << 20, distributions);
        insert(postgres, "region", new RegionGenerator(distributions, text));
        insert(postgres, "nation", new NationGenerator(distributions, text));
        insert(postgres, "supplier", new SupplierGenerator(SCALE, 1, 1, distributions, text));
        insert(postgres, "customer", new CustomerGenerator(SCALE, 1, 1, distributions, text));
        insert(postgres, "part", new PartGenerator(SCALE, 1, 1, distributions, text));
        insert(postgres, "partsupp", new PartSupplierGenerator(SCALE, 1, 1, text));
        insert(postgres, "orders", new OrderGenerator(SCALE, 1, 1, distributions, text));
        insert(postgres, "lineitem", new LineItemGenerator(SCALE, 1, 1, distributions, text));
        postgres.execute("CREATE INDEX ON lineitem (l_partkey, l_suppkey); ANALYZE");
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        return tables.stream().filter(table -> table.name().equals(name)).findAny();
    }

    @Override
    public List<QualifiedName> all() {
        return tables.stream().map(Table::name).toList();
    }

    private static void insert(Postgres postgres, String table, Iterable<? extends TpchEntity> rows) {
        StringJoiner lines = new StringJoiner("\n");
        for (TpchEntity row : rows) {
            // Each value ends with a bar, and none holds a quote.
            String line = row.toLine();
            lines.add("(\"" + line.substring(0, line.length() - 1).replace("|", "\",\"") + "\")");
        }
        postgres.execute(
                "INSERT INTO %1$s SELECT parsed.* FROM string_to_table($$%2$s$$, E'\\n') line, CAST(line AS %1$s) parsed"
                        .formatted(table, lines));
    }

    /** Each column is a name, a type and perhaps a length. */
    private static Table table(
            long id, String name, long rows, String columns, List<Integer> key, List<List<Integer>> indexes) {
        List<Field> fields = Arrays.stream(columns.split(",\\s"))
                .map(column -> column.split(" ", -1))
                .map(words -> new Field(
                        words[0],
                        words.length == 2
                                ? PLAIN_TYPES.get(words[1])
                                : Type.of(
                                        words[1].equals("char") ? Kind.CHAR : Kind.VARCHAR,
                                        Integer.parseInt(words[2]))))
                .toList();
        return table(id, name, rows, fields, key, indexes);
    }

    private static Table table(
            long id, String name, long rows, List<Field> fields, List<Integer> key, List<List<Integer>> indexes) {
        return new Table(id, new QualifiedName("public", name), fields, key, true, indexes, rows);
    }
}
