package dev.freshet.benchmarks.alias;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A key lookup through an alias beside a direct one, and a swap of 2 million rows beside one of 1,000. */
public final class AliasCost implements Benchmark {
    private static final int SMALL = 1_000;
    private static final int LARGE = 2_000_000;
    private static final int LOOKUPS = 5_000;
    private static final int SWAPS = 200;
    private static final String FIRST = "id, total";
    private static final String SECOND = "id, total, status";

    @Override
    public String name() {
        return "alias-cost";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop small = versioned(freshet, upstream, "small", SMALL);
            Shop large = versioned(freshet, upstream, "large", LARGE);

            Random keys = new Random(1);
            compare(
                    report,
                    "A key lookup in 2M rows, through an alias against direct",
                    LOOKUPS,
                    1.1,
                    round -> lookUp(freshet, "large.current", 1 + keys.nextInt(LARGE)),
                    round -> lookUp(freshet, "large.v1", 1 + keys.nextInt(LARGE)));
            compare(
                    report,
                    "A swap with no views under it, of 2M rows against 1,000",
                    SWAPS,
                    1.1,
                    round -> swap(freshet, large, round),
                    round -> swap(freshet, small, round));

            for (Shop shop : List.of(small, large)) {
                freshet.sql("ALTER ALIAS %1$s.current SET %1$s.v2".formatted(shop.name()));
                shop.checkExport(freshet, "current", SECOND);
            }
        }
    }

    /** A shop with two versions of its orders, and an alias for the first. */
    private static Shop versioned(Server freshet, TestPostgres upstream, String name, int orders) {
        Shop shop = Shop.create(upstream, name, orders);
        shop.followCustomers(freshet);
        shop.export(freshet, "v2", SECOND);
        shop.export(freshet, "v1", FIRST);
        freshet.sql("CREATE ALIAS %1$s.current FOR %1$s.v1".formatted(name));
        shop.checkExport(freshet, "current", FIRST);
        return shop;
    }

    private static void lookUp(Server freshet, String relation, int id) {
        assertThat(freshet.lookUp("SELECT id, total FROM " + relation + " WHERE id = $1", id))
                .singleElement()
                .satisfies(row -> assertThat(row.get(0)).isEqualTo(Integer.toString(id)));
    }

    private static void swap(Server freshet, Shop shop, int round) {
        freshet.sql("ALTER ALIAS %1$s.current SET %1$s.%2$s".formatted(shop.name(), round % 2 == 0 ? "v2" : "v1"));
    }

    /** Times the two by turns, in a random order within each round, after as many rounds to warm up. */
    private static void compare(
            Report report, String work, int rounds, double target, IntConsumer subject, IntConsumer baseline) {
        List<IntConsumer> sides = List.of(subject, baseline);
        List<Samples> seconds = List.of(new Samples(), new Samples());
        Random order = new Random(2);
        IntStream.range(0, 2 * rounds).forEach(round -> {
            int first = order.nextInt(2);
            for (int side : List.of(first, 1 - first)) {
                double taken = Samples.seconds(() -> sides.get(side).accept(round));
                if (round >= rounds) {
                    seconds.get(side).add(taken);
                }
            }
        });
        double measured = seconds.get(0).median();
        double base = seconds.get(1).median();
        report.atMost(work, "%.3f ms against %.3f ms".formatted(measured * 1e3, base * 1e3), measured / base, target);
    }
}
