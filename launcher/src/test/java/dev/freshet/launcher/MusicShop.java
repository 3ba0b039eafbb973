package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** An upstream database, followed by a server that keeps a three-way join with aggregates over it. */
final class MusicShop {
    private static final String REVENUE = """
            SELECT g.name AS genre, count(*) AS lines, sum(s.price * s.quantity) AS revenue, max(t.title) AS last_title
            FROM sale s JOIN track t ON t.id = s.track_id JOIN genre g ON g.id = t.genre_id
            WHERE s.quantity > 0 GROUP BY g.name""";

    private final TestDatabase upstream = TestPostgres.shared().newDatabase();
    private final Api api;
    private int round;

    MusicShop(Api api) {
        this.api = api;
        upstream.execute("""
                CREATE TABLE genre (id int PRIMARY KEY, name varchar(40));
                CREATE TABLE track (id int PRIMARY KEY, title text NOT NULL, genre_id int, released date);
                CREATE TABLE sale (id bigserial PRIMARY KEY, track_id int, price numeric(6,2), quantity int,
                                   sold_at timestamptz DEFAULT now());
                INSERT INTO genre SELECT n, 'Género ' || n FROM generate_series(1, 12) n;
                INSERT INTO track SELECT n, md5(n::text), nullif(n % 13, 0), date '1990-01-01' + n
                  FROM generate_series(1, 1000) n;
                INSERT INTO sale (track_id, price, quantity) SELECT 1 + n * 37 % 1000, n % 300 / 100.0, n % 4
                  FROM generate_series(1, 6000) n;
                """);
        api.follow("music", upstream);
        api.sql("CREATE MATERIALIZED VIEW revenue AS " + REVENUE);
    }

    /** Commits inserts, updates and deletes that reach every input of the view. */
    void change() {
        upstream.execute("""
                BEGIN;
                UPDATE track SET genre_id = 1 + (id + ROUND) % 12 WHERE id % 50 = ROUND % 50;
                UPDATE genre SET name = 'Røck ROUND' WHERE id = 1 + ROUND % 12;
                DELETE FROM sale WHERE id % 997 = ROUND;
                COMMIT;
                INSERT INTO sale (track_id, price, quantity) SELECT n, 1.25, 2 FROM generate_series(1, 5) n;
                UPDATE sale SET quantity = quantity + 1 WHERE id % 101 = ROUND % 101;
                """.replace("ROUND", Integer.toString(++round)));
    }

    /** Keeps changing the database while the action runs. */
    void whileChanging(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        change();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                change();
            }
        });
        try {
            action.run();
        } finally {
            done.set(true);
            writer.join();
        }
    }

    void assertSame() {
        api.assertSame(upstream, "SELECT * FROM revenue", REVENUE);
        for (String table : List.of("genre", "track", "sale")) {
            api.assertSame(upstream, "SELECT * FROM " + table);
        }
    }

    void dropAndAssertNothingIsLeftUpstream() {
        String ours = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
                + " UNION ALL SELECT pubname FROM pg_publication";
        assertThat(upstream.rows(ours)).isNotEmpty();
        Api.Response refused = api.post("DROP SOURCE music", Map.of());
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.body()).contains("revenue", "CASCADE");

        api.sql("DROP SOURCE music CASCADE");

        await().atMost(FreshetProcess.PATIENCE).until(() -> upstream.rows(ours).isEmpty());
    }
}
