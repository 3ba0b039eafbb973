package dev.freshet.catalog.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.flink.cluster.FlinkCluster;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import dev.freshet.store.catalog.Effects;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.hold.Reader;
import dev.freshet.store.hold.ReaderHold;
import dev.freshet.store.lease.Lease;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds and COMPACT on a real store, where the test stands in for the views' owners. */
class HistoryTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Store STORE =
            Store.open(TestPostgres.shared().newDatabase().url());
    private static final CatalogApi SERVICE = new CatalogService(
            STORE,
            new FakeIngest(),
            new NoPlugins(),
            new SecretCipher("a key of enough length"),
            new SecretFiles(null),
            new FlinkCluster(null));
    private static final Lease LEASE =
            STORE.leases().acquire("views", Duration.ofHours(1)).block();

    private long started;

    @BeforeEach
    void startTwoViews() {
        run(
                "CREATE SCHEMA s; CREATE MATERIALIZED VIEW s.a AS SELECT 1 AS n; CREATE MATERIALIZED VIEW s.b AS SELECT 2 AS n");
        started = start("a");
        start("b");
    }

    @AfterEach
    void dropThem() {
        run("DROP SCHEMA s CASCADE");
        assertThat(catalog().entries()).isEmpty();
    }

    @AfterAll
    static void close() {
        STORE.close();
    }

    @Test
    void sinceIsTheLeastOfTheRetentionAndTheHolds() {
        long held = STORE.timeline().take().block();
        run("ALTER MATERIALIZED VIEW s.b SET (retain = 'forever'); CREATE HOLD h ON s.a AT " + held);
        STORE.timeline().advanceSince(Duration.ZERO).block();
        assertThat(List.of(since("a"), since("b"))).containsExactly(held, started);

        long now = run("DROP HOLD h; ALTER MATERIALIZED VIEW s.b SET (retain = '0')")
                .time();
        STORE.timeline().advanceSince(Duration.ofHours(1)).block();
        assertThat(List.of(since("a"), since("b"))).containsExactly(held, now);
    }

    @Test
    void theStoreRefusesWhatHasBeenOvertakenSinceItWasChecked() {
        long later = STORE.timeline().take().block();
        Catalog base = catalog();
        try (ReaderHold cursor =
                STORE.readerHolds().open(Reader.CURSOR, List.of(view("a").id()), started)) {
            cursor.secure().block();
            STORE.timeline().advanceSince(Duration.ZERO).block();
            for (Effects effects : List.of(
                    new Effects(Map.of(), Map.of(view("b").id(), started), Map.of()),
                    new Effects(Map.of(), Map.of(), Map.of(view("a").id(), later)))) {
                assertThatThrownBy(() -> STORE.catalog()
                                .commit(base, base, List.of(), "test", effects)
                                .block())
                        .isInstanceOf(ConflictException.class);
            }
        }
    }

    @Test
    void aCursorRefusesCompactAndAFeedThatKeepsUpDoesNot() {
        try (ReaderHold cursor = STORE.readerHolds()
                        .open(Reader.CURSOR, List.of(view("a").id()), started);
                ReaderHold feed =
                        STORE.readerHolds().open(Reader.FEED, List.of(view("b").id()), started)) {
            cursor.secure().then(feed.secure()).block();
            assertRefused("COMPACT ALL", ErrorCode.HELD, "\"s.a\"", "a cursor at time " + started);
            assertThat(since("b")).isEqualTo(started);
            run("COMPACT s.b");
            assertThat(since("b")).isGreaterThan(started);
        }
        run("COMPACT ALL");
        assertThat(since("a")).isEqualTo(since("b"));
    }

    @Test
    void compactWaitsForADependentViewUnlessItHasFailed() {
        run("CREATE MATERIALIZED VIEW s.c AS SELECT n FROM s.a");
        assertThatThrownBy(() -> SERVICE.execute(new Request("COMPACT s.a", false, Duration.ofMillis(500), "ada"))
                        .block())
                .hasMessageContaining("nothing was changed");
        STORE.collections()
                .failView(LEASE, view("c").id(), new FreshetException(ErrorCode.TOO_LARGE, "no memory"))
                .block();
        assertRefused("COMPACT s.a", ErrorCode.HELD, "\"s.c\", which has failed");
        assertThat(since("a")).isEqualTo(started);

        start("c");
        run("COMPACT s.a");
        assertThat(since("a")).isGreaterThan(started);
    }

    @Test
    void theSameHoldAgainKeepsItsTime() {
        run("CREATE HOLD h ON s.a AT " + started);
        long before = catalog().time();
        run("CREATE OR REPLACE HOLD h ON s.a; CREATE HOLD IF NOT EXISTS h ON s.b; ALTER HOLD h ADVANCE TO " + started);
        assertThat(catalog().time()).isEqualTo(before);

        run("CREATE MATERIALIZED VIEW s.c AS SELECT 3; CREATE OR REPLACE HOLD h ON s.a, s.c");
        assertThat(catalog().hold("h").orElseThrow().time()).isEqualTo(started);
        assertThat(run("SHOW CREATE ALL").rows()).endsWith(List.of("CREATE HOLD h ON s.a, s.c"));
    }

    @Test
    void cascadeLeavesAHoldOnWhatStays() {
        run("CREATE HOLD h ON s.a, s.b");
        run("DROP MATERIALIZED VIEW s.a CASCADE");
        assertThat(run("SHOW CREATE HOLD h").rows()).containsExactly(List.of("CREATE HOLD h ON s.b"));
        assertThat(run("DROP MATERIALIZED VIEW s.b CASCADE").notices()).containsExactly("also dropped hold \"h\"");
    }

    @Test
    void refusalsNameTheirCause() {
        run("CREATE HOLD h ON s.a; CREATE MATERIALIZED VIEW s.loading AS SELECT 3");
        assertRefused("CREATE HOLD h ON s.b", ErrorCode.NAME_TAKEN, "hold \"h\"");
        assertRefused("ALTER HOLD other ADVANCE", ErrorCode.UNKNOWN_NAME, "hold \"other\"");
        assertRefused("ALTER HOLD h ADVANCE TO 1", ErrorCode.INVALID_STATEMENT, "cannot go back");
        assertRefused("COMPACT s.nothing", ErrorCode.UNKNOWN_NAME, "s.nothing");
        assertRefused("COMPACT freshet.commands", ErrorCode.INVALID_STATEMENT, "reserved");
        assertRefused("COMPACT s.b; CREATE HOLD i ON s.b AT " + started, ErrorCode.COMPACTED, "since is");
        assertRefused("CREATE HOLD i ON s.b AT " + started + "; COMPACT s.b", ErrorCode.HELD, "hold \"i\"");
        assertRefused("CREATE HOLD i ON s.loading AT " + started, ErrorCode.NOT_READY, "cannot be read yet");
        assertRefused("DROP MATERIALIZED VIEW s.a", ErrorCode.HAS_DEPENDENTS, "hold \"h\"", "CASCADE");
        assertRefused(
                "DROP MATERIALIZED VIEW s.a; CREATE MATERIALIZED VIEW s.a AS SELECT 1",
                ErrorCode.HAS_DEPENDENTS,
                "hold \"h\"");
        assertRefused(
                "ALTER MATERIALIZED VIEW s.a SET (retain = 'long')",
                ErrorCode.INVALID_STATEMENT,
                "'forever'",
                "'10 minutes'");
        for (String time : List.of("", "yesterday", "-1", "1.5", "'soon'", "2026-01-01", "99999999999999999999")) {
            assertRefused("COMPACT ALL TO " + time, ErrorCode.INVALID_STATEMENT, "microseconds since 1970", "ISO 8601");
        }
    }

    private static long start(String name) {
        View view = view(name);
        long time = catalog().time();
        STORE.collections()
                .startView(LEASE, view.id(), time, Delta.empty(RowOrder.of(view.types(), view.key())), Long.MAX_VALUE)
                .block();
        return time;
    }

    private static long since(String name) {
        return STORE.timeline()
                .fresh()
                .block()
                .collection(view(name).id())
                .orElseThrow()
                .since();
    }

    private static View view(String name) {
        return (View) catalog().relation(new QualifiedName("s", name)).orElseThrow();
    }

    private static Catalog catalog() {
        return STORE.catalog().current().block();
    }

    private static Result run(String sql) {
        return SERVICE.execute(new Request(sql, false, PATIENCE, "ada")).block();
    }

    private static void assertRefused(String sql, ErrorCode code, String... fragments) {
        assertThatThrownBy(() -> run(sql), sql)
                .hasMessageContainingAll(fragments)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }
}
