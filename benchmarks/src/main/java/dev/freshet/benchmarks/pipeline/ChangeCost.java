package dev.freshet.benchmarks.pipeline;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.util.Random;

/** What one changed row costs a view of 2 million rows, beside one of 200,000. The two take turns in one server. */
public final class ChangeCost implements Benchmark {
    private static final int WARM_UP_CHANGES = 150;
    private static final int MEASURED_CHANGES = 200;

    @Override
    public String name() {
        return "change-cost";
    }

    @Override
    public void run(Report report) throws IOException {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Subject small = new Subject(freshet, upstream, "small", 200_000);
            Subject large = new Subject(freshet, upstream, "large", 2_000_000);
            for (int change = -WARM_UP_CHANGES; change < MEASURED_CHANGES; change++) {
                small.changeOneRow(change >= 0);
                large.changeOneRow(change >= 0);
            }
            small.shop.checkView(freshet);
            large.shop.checkView(freshet);
            compare(report, "the view's step", large.steps, small.steps);
            compare(report, "commit to answer", large.waits, small.waits);
        }
    }

    private static void compare(Report report, String what, Samples large, Samples small) {
        report.atMost(
                "One changed row in 2M against 200k: " + what,
                "%.3f ms against %.3f ms".formatted(large.median() * 1e3, small.median() * 1e3),
                large.median() / small.median(),
                1.5);
    }

    private static final class Subject {
        private final Server freshet;
        private final Shop shop;
        private final int orders;
        private final Random random = new Random(1);
        private final Samples steps = new Samples();
        private final Samples waits = new Samples();

        Subject(Server freshet, TestPostgres upstream, String name, int orders) {
            this.freshet = freshet;
            this.orders = orders;
            shop = Shop.create(upstream, name, orders);
            shop.follow(freshet);
        }

        void changeOneRow(boolean measured) {
            double steppedBefore = measured ? secondsStepping() : 0;
            shop.database()
                    .value("UPDATE %s.orders SET total = total + 1 WHERE id = %d RETURNING id"
                            .formatted(shop.name(), 1 + random.nextInt(orders)));
            double waited = Samples.seconds(() -> shop.awaitView(freshet));
            if (measured) {
                waits.add(waited);
                steps.add(secondsStepping() - steppedBefore);
            }
        }

        private double secondsStepping() {
            return freshet.metric("freshet_view_step_seconds_sum", shop.view());
        }
    }
}
