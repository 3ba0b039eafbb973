package dev.freshet.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.sql.bind.Table;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;

/** Six TPC-H views over a stream of changes, beside Flink SQL: how fast each engine is, and how much heap it keeps. */
public final class Views implements Benchmark {
    private static final List<Query> QUERIES = List.of(Query.Q1, Query.Q3, Query.Q5, Query.Q9, Query.Q10, Query.Q18);
    private static final double WARM_UP_SECONDS = 2;
    private static final int ROUNDS = 3;

    @Override
    public String name() {
        return "tpch-views";
    }

    @Override
    public void run(Report report) throws Exception {
        Warehouse warehouse = new Warehouse();
        Map<Query, Answer> expected = new EnumMap<>(Query.class);
        try (TestPostgres postgres = TestPostgres.start(Map.of())) {
            TestDatabase oracle = postgres.newDatabase();
            warehouse.copyTo(oracle);
            QUERIES.forEach(query -> expected.put(query, Answer.of(oracle.rows(query.sql))));
        }
        Map<Table, List<RowData>> streams = FlinkView.convert(warehouse.steps());
        double logSum = 0;
        long ourHeap = 0;
        long flinkHeap = 0;
        for (Query query : QUERIES) {
            List<Warehouse.Step> steps = warehouse.steps(query);
            double changes = steps.stream().mapToInt(Warehouse.Step::changes).sum();
            Answer answer = requireNonNull(expected.get(query));
            Contender freshet = new FreshetView(warehouse, query);
            double ours = changes / medianSeconds(freshet, answer, "Freshet's " + query);
            long ourBytes = freshet.retainedBytes();

            Contender flink = new FlinkView(streams, query, false);
            double plain = changes / medianSeconds(flink, answer, "Flink's " + query);
            double batched =
                    changes / medianSeconds(new FlinkView(streams, query, true), answer, "Flink's batched " + query);
            long flinkBytes = flink.retainedBytes();

            double ratio = ours / Math.max(plain, batched);
            report.atLeast(
                    "TPC-H " + query + " as a view, against Flink",
                    "%,.0f changes/s against %,.0f, or %,.0f with mini-batches; heap %.1f MB against %.1f"
                            .formatted(ours, plain, batched, ourBytes / 1e6, flinkBytes / 1e6),
                    ratio,
                    1);
            logSum += Math.log(ratio);
            ourHeap += ourBytes;
            flinkHeap += flinkBytes;
        }
        report.atLeast("The six views, against Flink", "The geometric mean", Math.exp(logSum / QUERIES.size()), 3);
        report.atMost(
                "Their retained heap, against Flink's",
                "%.0f MB against %.0f MB".formatted(ourHeap / 1e6, flinkHeap / 1e6),
                (double) ourHeap / flinkHeap,
                0.5);
    }

    private static double medianSeconds(Contender contender, Answer expected, String whose) throws Exception {
        Samples seconds = new Samples();
        for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
            warmed += lapSeconds(contender, expected, whose);
        }
        for (int round = 0; round < ROUNDS; round++) {
            seconds.add(lapSeconds(contender, expected, whose));
        }
        return seconds.median();
    }

    private static double lapSeconds(Contender contender, Answer expected, String whose) throws Exception {
        Contender.Lap lap = contender.run();
        lap.answer().check(expected, whose);
        return lap.seconds();
    }
}
