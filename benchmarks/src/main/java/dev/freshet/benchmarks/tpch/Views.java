package dev.freshet.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.sql.bind.Table;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.flink.table.data.RowData;

/** Six TPC-H views over a stream of changes, beside Flink SQL: how fast each engine is, and how much heap it keeps. */
public final class Views implements Benchmark {
    private static final List<Query> QUERIES = List.of(Query.Q1, Query.Q3, Query.Q5, Query.Q9, Query.Q10, Query.Q18);
    private static final double WARM_UP_SECONDS = 2;
    private static final int ROUNDS = 3;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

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
            Runner freshet = new Runner(new FreshetView(warehouse, query), query, answer);
            List<Runner> flinks = new ArrayList<>();
            for (int parallelism : new TreeSet<>(List.of(1, CORES))) {
                for (boolean miniBatch : List.of(false, true)) {
                    flinks.add(new Runner(new FlinkView(streams, query, miniBatch, parallelism), query, answer));
                }
            }
            Runner flink = race(freshet, flinks);
            long ourBytes = freshet.contender.retainedBytes();
            long flinkBytes = flinks.get(0).contender.retainedBytes();

            double ratio = flink.median() / freshet.median();
            report.atLeast(
                    "TPC-H " + query + " as a view, against " + flink.contender,
                    "%,.0f changes/s against %,.0f".formatted(changes / freshet.median(), changes / flink.median()),
                    ratio,
                    1);
            System.err.printf("heap of %s: %.1f MB against %.1f%n", query, ourBytes / 1e6, flinkBytes / 1e6);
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

    /** The engines take turns, and Flink's two best settings go on after the first round. Returns the better. */
    private static Runner race(Runner freshet, List<Runner> flinks) throws Exception {
        freshet.warmUp();
        flinks.get(0).warmUp();
        List<Runner> best = flinks;
        for (int round = 0; round < ROUNDS; round++) {
            freshet.measure();
            for (Runner flink : best) {
                flink.measure();
            }
            best = best.stream()
                    .sorted(Comparator.comparingDouble(Runner::median))
                    .limit(2)
                    .toList();
        }
        freshet.show();
        flinks.forEach(Runner::show);
        return best.get(0);
    }

    /** A contender with its times. Every lap's answer is checked. */
    private static final class Runner {
        private final Contender contender;
        private final String name;
        private final Answer expected;
        private final Samples seconds = new Samples();

        Runner(Contender contender, Query query, Answer expected) {
            this.contender = contender;
            this.name = query + " of " + contender;
            this.expected = expected;
        }

        void warmUp() throws Exception {
            for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
                warmed += lap();
            }
        }

        void measure() throws Exception {
            // No lap pays for the garbage or the shutdown of the one before.
            System.gc();
            Contender.awaitQuiet();
            seconds.add(lap());
        }

        double median() {
            return seconds.median();
        }

        void show() {
            seconds.show("seconds for " + name);
        }

        private double lap() throws Exception {
            Contender.Lap lap = contender.run();
            lap.answer().check(expected, name);
            return lap.seconds();
        }
    }
}
