package dev.freshet.benchmarks.pipeline;

import dev.freshet.benchmarks.rig.Benchmark;
import dev.freshet.benchmarks.rig.Report;
import dev.freshet.benchmarks.rig.Samples;
import dev.freshet.benchmarks.rig.Server;
import dev.freshet.benchmarks.rig.Shop;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** A table's first copy, until it can be read, beside PostgreSQL's {@code COPY} of it to a client that keeps nothing. */
public final class FirstSnapshot implements Benchmark {
    private static final int ORDERS = 2_000_000;

    @Override
    public String name() {
        return "snapshot";
    }

    @Override
    public void run(Report report) throws IOException, SQLException {
        try (TestPostgres upstream = Shop.startServer()) {
            Shop shop = Shop.create(upstream, "shop", ORDERS);
            Samples copying = new Samples();
            Samples loading = new Samples();
            for (int round = 0; round < 3; round++) {
                // A first snapshot meets a server that has done nothing else.
                try (Server freshet = new Server()) {
                    copying.add(copy(shop));
                    loading.add(Samples.seconds(() -> {
                        freshet.sql("CREATE SOURCE shop FROM POSTGRES '"
                                + shop.database().url() + "' FOR ALL TABLES");
                        freshet.fresh("SELECT id FROM shop.orders WHERE id = 1");
                    }));
                    shop.checkExport(freshet, "orders", "*");
                    freshet.sql("DROP SOURCE shop CASCADE");
                }
            }
            copying.show("seconds to copy");
            loading.show("seconds to load");
            report.atMost(
                    "Time for a first snapshot of 2M rows, against `COPY`",
                    "%,.0f rows/s against %,.0f".formatted(ORDERS / loading.median(), ORDERS / copying.median()),
                    loading.median() / copying.median(),
                    4);
        }
    }

    private static double copy(Shop shop) throws IOException, SQLException {
        try (Connection connection = shop.database().connect()) {
            long began = System.nanoTime();
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY shop.orders TO STDOUT", OutputStream.nullOutputStream());
            return (System.nanoTime() - began) / 1e9;
        }
    }
}
