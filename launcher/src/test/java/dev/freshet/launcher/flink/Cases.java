package dev.freshet.launcher.flink;

import dev.freshet.testkit.TestDatabase;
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
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** The queries and changes against which the SQL module checks views, for a whole server. */
final class Cases {
    private static final Path FOLDER = Path.of("../libs/sql/src/test/resources");

    static final String SHOP = """
            CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
            CREATE TABLE regions (region varchar(10) PRIMARY KEY, tax real);
            CREATE TABLE customers (
              id int PRIMARY KEY, name varchar(20), region text, score real, mood mood, code char(3), notes json);
            CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint, status text, total numeric(12,2), placed timestamp);
            CREATE SCHEMA sales;
            CREATE TABLE sales.lines (order_id int, line smallint, quantity int, price numeric, PRIMARY KEY (order_id, line))""";

    private static final String TPCH = """
            CREATE TABLE region (r_regionkey int PRIMARY KEY, r_name char(25), r_comment varchar(152));
            CREATE TABLE nation (n_nationkey int PRIMARY KEY, n_name char(25), n_regionkey int, n_comment varchar(152));
            CREATE TABLE supplier (s_suppkey int PRIMARY KEY, s_name char(25), s_address varchar(40), s_nationkey int,
              s_phone char(15), s_acctbal numeric(15,2), s_comment varchar(101));
            CREATE TABLE customer (c_custkey int PRIMARY KEY, c_name varchar(25), c_address varchar(40), c_nationkey int,
              c_phone char(15), c_acctbal numeric(15,2), c_mktsegment char(10), c_comment varchar(117));
            CREATE TABLE part (p_partkey int PRIMARY KEY, p_name varchar(55), p_mfgr char(25), p_brand char(10),
              p_type varchar(25), p_size int, p_container char(10), p_retailprice numeric(15,2), p_comment varchar(23));
            CREATE TABLE partsupp (ps_partkey int, ps_suppkey int, ps_availqty int, ps_supplycost numeric(15,2),
              ps_comment varchar(199), PRIMARY KEY (ps_partkey, ps_suppkey));
            CREATE TABLE orders (o_orderkey int PRIMARY KEY, o_custkey int, o_orderstatus char(1), o_totalprice numeric(15,2),
              o_orderdate date, o_orderpriority char(15), o_clerk char(15), o_shippriority int, o_comment varchar(79));
            CREATE TABLE lineitem (l_orderkey int, l_partkey int, l_suppkey int, l_linenumber int, l_quantity numeric(15,2),
              l_extendedprice numeric(15,2), l_discount numeric(15,2), l_tax numeric(15,2), l_returnflag char(1),
              l_linestatus char(1), l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct char(25),
              l_shipmode char(10), l_comment varchar(44), PRIMARY KEY (l_orderkey, l_linenumber));
            CREATE INDEX ON lineitem (l_partkey, l_suppkey)""";

    private static final double SCALE = 0.01;

    private Cases() {}

    /** A file's statements, without those that cannot be a view on Flink. */
    static List<String> statements(String file) throws IOException {
        return Stream.of(Files.readString(FOLDER.resolve(file)).split("(?m)(?<!^--.{0,200});$"))
                .filter(text -> !text.matches("(?is).*(-- read only|-- parameters:|WITH RECURSIVE).*"))
                .map(text -> text.replaceAll("(?m)^--.*", "").strip())
                .filter(text -> !text.isEmpty())
                .toList();
    }

    static List<String> shopQueries() throws IOException {
        List<String> queries = new ArrayList<>();
        try (Stream<Path> files = Files.list(FOLDER.resolve("shop/queries"))) {
            for (Path file : files.sorted().toList()) {
                queries.addAll(statements("shop/queries/" + file.getFileName()));
            }
        }
        return queries;
    }

    /** One query with the rows of all, each as its query's number and its values' text. A job each would take too long. */
    static String together(List<String> queries, TestDatabase upstream) {
        StringJoiner all = new StringJoiner("\nUNION ALL\n");
        for (int index = 0; index < queries.size(); index++) {
            List<String> columns = IntStream.range(
                            0, upstream.columns(queries.get(index)).size())
                    .mapToObj(column -> "c" + column)
                    .toList();
            all.add("SELECT %d AS query, ARRAY[%s::text] AS cells FROM (%s) q (%s)"
                    .formatted(
                            index, String.join("::text, ", columns), queries.get(index), String.join(", ", columns)));
        }
        return all.toString();
    }

    static void loadTpch(TestDatabase upstream) {
        upstream.execute(TPCH);
        Distributions distributions = Distributions.getDefaultDistributions();
        TextPool text = new TextPool(1 << 20, distributions);
        Map.<String, Iterable<? extends TpchEntity>>of(
                        "region", new RegionGenerator(distributions, text),
                        "nation", new NationGenerator(distributions, text),
                        "supplier", new SupplierGenerator(SCALE, 1, 1, distributions, text),
                        "customer", new CustomerGenerator(SCALE, 1, 1, distributions, text),
                        "part", new PartGenerator(SCALE, 1, 1, distributions, text),
                        "partsupp", new PartSupplierGenerator(SCALE, 1, 1, text),
                        "orders", new OrderGenerator(SCALE, 1, 1, distributions, text),
                        "lineitem", new LineItemGenerator(SCALE, 1, 1, distributions, text))
                .forEach((table, rows) -> copy(upstream, table, rows));
        upstream.execute("ANALYZE");
    }

    private static void copy(TestDatabase upstream, String table, Iterable<? extends TpchEntity> rows) {
        StringBuilder lines = new StringBuilder();
        // Each value ends with a bar.
        rows.forEach(row -> lines.append(row.toLine()).setCharAt(lines.length() - 1, '\n'));
        try (Connection connection = upstream.connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " FROM STDIN (DELIMITER '|')", new StringReader(lines.toString()));
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
