package dev.freshet.benchmarks;

import dev.freshet.benchmarks.alias.AliasCost;
import dev.freshet.benchmarks.feed.FanOut;
import dev.freshet.benchmarks.history.Churn;
import dev.freshet.benchmarks.pipeline.Backlog;
import dev.freshet.benchmarks.pipeline.ChangeCost;
import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.subsource.Fill;
import dev.freshet.benchmarks.subsource.SharedCasts;
import java.util.Arrays;
import java.util.List;

/** The command behind {@code benchmarks/run}. */
public final class Main {
    private static final List<Benchmark> ALL = List.of(
            new ChangeCost(), new Backlog(), new SharedCasts(), new Fill(), new AliasCost(), new FanOut(), new Churn());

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
