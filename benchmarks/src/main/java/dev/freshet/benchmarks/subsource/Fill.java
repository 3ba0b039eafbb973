package dev.freshet.benchmarks.subsource;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A subsource's freshness while a sibling of 2 million rows fills, beside its freshness when nothing does. */
public final class Fill implements Benchmark {
    private static final int ORDERS = 2_000_000;
    private static final int MIRROR_ROUNDS = 5;
    private static final Duration WARM_UP = Duration.ofSeconds(20);
    private static final Duration QUIET = Duration.ofSeconds(4);

    /** Deleting a replaced mirror or a dropped subsource is no quiet time. */
    private static final Duration SETTLING = Duration.ofSeconds(4);

    private static final String SIBLING = "id, customer_id, status, total, placed";
    private static final List<String> UNMIRRORED = List.of("gift", "token", "note");

    @Override
    public String name() {
        return "fill";
    }

    @Override
    public void run(Report report) throws Exception {
        try (TestPostgres upstream = Shop.startServer();
                Server freshet = new Server()) {
            Shop shop = Shop.create(upstream, "shop", ORDERS);
            shop.followCustomers(freshet);
            shop.export(freshet, "sibling", SIBLING);
            shop.checkExport(freshet, "sibling", SIBLING);
            Samples quiet = new Samples();
            Samples widening = new Samples();
            Samples fromMirror = new Samples();
            Map<String, String> kept = new LinkedHashMap<>(Map.of("sibling", SIBLING));
            try (Pulse pulse = new Pulse(shop, freshet, "sibling")) {
                Samples.rest(WARM_UP);
                for (String column : UNMIRRORED) {
                    String selectList = "id, customer_id, " + column;
                    pulse.during(() -> Samples.rest(QUIET), quiet);
                    pulse.during(() -> shop.export(freshet, column + "s", selectList), widening);
                    kept.put(column + "s", selectList);
                    Samples.rest(SETTLING);
                }
                for (int round = 0; round < MIRROR_ROUNDS; round++) {
                    freshet.sql("DROP SUBSOURCE IF EXISTS shop.whole");
                    Samples.rest(SETTLING);
                    pulse.during(() -> Samples.rest(QUIET), quiet);
                    pulse.during(() -> shop.export(freshet, "whole", "*"), fromMirror);
                }
                kept.put("whole", "*");
            }
            kept.forEach((subsource, selectList) -> shop.checkExport(freshet, subsource, selectList));
            compare(report, "from the mirror", fromMirror, quiet);
            compare(report, "from upstream, for a new column", widening, quiet);
        }
    }

    private static void compare(Report report, String how, Samples filling, Samples quiet) {
        report.atMost(
                "A sibling's p99 freshness while 2M rows fill " + how,
                "%.1f ms against %.1f ms (medians %.1f and %.1f)"
                        .formatted(
                                filling.quantile(0.99) * 1e3,
                                quiet.quantile(0.99) * 1e3,
                                filling.median() * 1e3,
                                quiet.median() * 1e3),
                filling.quantile(0.99) / quiet.quantile(0.99),
                3);
    }
}
