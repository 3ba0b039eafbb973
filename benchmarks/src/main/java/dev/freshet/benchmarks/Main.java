package dev.freshet.benchmarks;

import dev.freshet.benchmarks.alias.AliasCost;
import dev.freshet.benchmarks.feed.FanOut;
import dev.freshet.benchmarks.history.Churn;
import dev.freshet.benchmarks.memory.BeyondMemory;
import dev.freshet.benchmarks.pipeline.Backlog;
import dev.freshet.benchmarks.pipeline.ChangeCost;
import dev.freshet.benchmarks.pipeline.ClockRow;
import dev.freshet.benchmarks.pipeline.FirstSnapshot;
import dev.freshet.benchmarks.pipeline.Growth;
import dev.freshet.benchmarks.pipeline.MysqlBacklog;
import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.serving.Idle;
import dev.freshet.benchmarks.serving.Lookups;
import dev.freshet.benchmarks.subsource.Fill;
import dev.freshet.benchmarks.subsource.Freshness;
import dev.freshet.benchmarks.subsource.SharedCasts;
import dev.freshet.benchmarks.tpch.Scans;
import dev.freshet.benchmarks.tpch.Views;
import java.util.Arrays;
import java.util.List;

/** The command behind {@code benchmarks/run}. */
public final class Main {
    private static final List<Benchmark> ALL = List.of(
            new Views(),
            new Scans(),
            new Backlog(),
            new MysqlBacklog(),
            new FirstSnapshot(),
            new Freshness(),
            new Lookups(),
            new ChangeCost(),
            new Growth(),
            new Idle(),
            new SharedCasts(),
            new Fill(),
            new AliasCost(),
            new FanOut(),
            new Churn(),
            new BeyondMemory(),
            new ClockRow());

    private Main() {}

    public static void main(String[] names) throws Exception {
        List<Benchmark> chosen =
                names.length == 0 ? ALL : Arrays.stream(names).map(Main::named).toList();
        Report report = new Report(System.out);
        for (Benchmark benchmark : chosen) {
            benchmark.run(report);
        }
        System.exit(report.missedATarget() ? 1 : 0);
    }

    private static Benchmark named(String name) {
        return ALL.stream()
                .filter(benchmark -> benchmark.name().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("there is no benchmark called " + name + ", only "
                        + ALL.stream().map(Benchmark::name).toList()));
    }
}
