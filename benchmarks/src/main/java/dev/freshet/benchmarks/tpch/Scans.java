package dev.freshet.benchmarks.tpch;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.testkit.Rows;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** One-shot scans of {@code lineitem}, beside DuckDB and PostgreSQL, on one thread each. */
public final class Scans implements Benchmark {
    private static final int WARM_UPS = 10;
    private static final int ROUNDS = 11;

    @Override
    public String name() {
        return "tpch-scans";
    }

    @Override
    public void run(Report report) throws Exception {
        Warehouse warehouse = new Warehouse();
        Table table = warehouse.find(new QualifiedName("public", "lineitem")).orElseThrow();
        RunBuilder rows = new RunBuilder(RowOrder.of(Field.types(table.columns()), table.key()));
        warehouse.steps(Query.Q1).forEach(step -> rows.add(step.rows()));
        Map<Long, Contents> contents = Map.of(table.id(), Contents.of(Trace.of(rows.build())));
        try (TestPostgres server =
                        TestPostgres.start(Map.of("max_parallel_workers_per_gather", "0", "shared_buffers", "512MB"));
                Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
            TestDatabase postgres = server.newDatabase();
            warehouse.copyTo(postgres);
            load(duckdb, table, warehouse.finalText(table));
            try (Connection warm = postgres.connect()) {
                for (Query query : List.of(Query.Q1, Query.Q6)) {
                    compare(
                            report,
                            query,
                            List.of(
                                    () -> read(query, warehouse, contents),
                                    () -> Answer.of(Rows.of(duckdb, query.sql)),
                                    () -> Answer.of(Rows.of(warm, query.sql))));
                }
            }
        }
    }

    /** The engines are Freshet, DuckDB and PostgreSQL, and take turns. */
    private static void compare(Report report, Query query, List<Callable<Answer>> engines) throws Exception {
        Answer expected = engines.get(2).call();
        List<Samples> millis = engines.stream().map(engine -> new Samples()).toList();
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            for (int engine = 0; engine < engines.size(); engine++) {
                long began = System.nanoTime();
                Answer answer = engines.get(engine).call();
                if (round >= 0) {
                    millis.get(engine).add((System.nanoTime() - began) / 1e6);
                }
                answer.check(expected, query + " of engine " + engine);
            }
        }
        double ours = millis.get(0).median();
        for (int peer = 1; peer <= 2; peer++) {
            double theirs = millis.get(peer).median();
            report.atMost(
                    "TPC-H " + query + " once, against " + (peer == 1 ? "DuckDB" : "PostgreSQL"),
                    "%.1f ms against %.1f ms".formatted(ours, theirs),
                    ours / theirs,
                    peer == 1 ? 5 : 1);
        }
    }

    private static Answer read(Query query, Warehouse warehouse, Map<Long, Contents> contents) {
        PlannedQuery planned = Planner.planRead(Statements.parseQuery(query.sql, 0), warehouse);
        return Answer.of(
                Field.types(planned.fields()), Read.run(planned.plan(), contents, List.of(), 0, Supervisor.NONE));
    }

    private static void load(Connection duckdb, Table table, String text) throws IOException, SQLException {
        Path file = Files.writeString(Files.createTempFile("lineitem", ".csv"), text);
        try (Statement statement = duckdb.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET threads = 1");
            statement.execute("CREATE TABLE lineitem (" + Warehouse.columnList(table) + ")");
            statement.execute("COPY lineitem FROM '" + file + "' (DELIMITER '|', HEADER false)");
        } finally {
            Files.delete(file);
        }
    }
}
