package dev.freshet.service.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class LeaseLoopTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration MOMENT = Duration.ofMillis(10);

    /** No lease expires within a test, so one that changes hands was released. */
    private static final LeaseTiming LONG_TERM = new LeaseTiming(Duration.ofHours(1), MOMENT, MOMENT, MOMENT);

    private static final LeaseTiming SHORT_TERM = new LeaseTiming(Duration.ofMillis(150), MOMENT, MOMENT, MOMENT);

    private static TestDatabase database;
    private static Store store;
    private static Store otherStore;

    private final Sinks.Many<Map<String, String>> wanted = Sinks.many().replay().latest();
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final List<Lease> leases = new CopyOnWriteArrayList<>();
    private final List<LeaseLoop<String>> loops = new ArrayList<>();

    @BeforeAll
    static void open() {
        database = TestPostgres.shared().newDatabase();
        store = Store.open(database.url());
        otherStore = Store.open(database.url());
    }

    @AfterAll
    static void close() {
        store.close();
        otherStore.close();
    }

    @AfterEach
    void stopLoops() {
        loops.forEach(LeaseLoop::stop);
        assertThat(database.rows("SELECT * FROM freshet.lease")).isEmpty();
    }

    @Test
    void workFollowsWhatIsWantedAndLeavesTheRestAlone() {
        start(store, LONG_TERM, this::endless);
        want(Map.of("a", "a1"));
        awaitEvents("start a1");
        want(Map.of("a", "a1", "b", "b1"));
        awaitEvents("start a1", "start b1");
        want(Map.of("a", "a1", "b", "b2"));
        awaitEvents("start a1", "start b1", "cancel b1", "start b2");
        want(Map.of("b", "b2"));
        awaitEvents("start a1", "start b1", "cancel b1", "start b2", "cancel a1");
        want(Map.of("a", "a1", "b", "b2"));
        awaitEvents("start a1", "start b1", "cancel b1", "start b2", "cancel a1", "start a1");
    }

    @Test
    void quickChangesEndOnTheLastDefinitionWithNoOverlap() {
        start(store, LONG_TERM, this::endless);
        for (int version = 0; version < 200; version++) {
            want(version % 3 == 0 ? Map.of() : Map.of("a", "a" + version));
        }

        await().atMost(PATIENCE).until(() -> events.contains("start a199"));
        for (int i = 0; i < events.size(); i++) {
            assertThat(events.get(i)).startsWith(i % 2 == 0 ? "start" : "cancel");
        }
    }

    @Test
    void anotherReplicaTakesOverOnlyOnceTheFirstStops() {
        want(Map.of("a", "first"));
        LeaseLoop<String> first = start(store, LONG_TERM, this::endless);
        awaitEvents("start first");
        start(otherStore, LONG_TERM, (lease, definition) -> endless(lease, "second"));

        first.stop();

        awaitEvents("start first", "cancel first", "start second");
        assertThat(leases.get(1).epoch()).isGreaterThan(leases.get(0).epoch());
    }

    @Test
    void aLeaseIsRenewed() {
        want(Map.of("a", "a1"));
        start(store, SHORT_TERM, this::endless);
        awaitEvents("start a1");
        String expiry = database.value("SELECT expires_at FROM freshet.lease");

        await().atMost(PATIENCE)
                .until(() -> database.value("SELECT expires_at > timestamptz '" + expiry + "' + interval '300 ms'"
                                + " FROM freshet.lease")
                        .equals("t"));
        assertThat(events).containsExactly("start a1");
    }

    @Test
    void workIsCancelledWhenItsLeaseIsLost() {
        want(Map.of("a", "a1"));
        start(store, SHORT_TERM, this::endless);
        awaitEvents("start a1");

        otherStore.leases().release(leases.get(0)).block();

        awaitEvents("start a1", "cancel a1", "start a1");
    }

    @Test
    void failedWorkIsTriedAgainUnderANewLease() {
        want(Map.of("a", "a1"));
        start(store, LONG_TERM, (lease, definition) -> {
            if (leases.size() < 2) {
                leases.add(lease);
                throw new FreshetException(ErrorCode.NOT_READY, "not yet");
            }
            return endless(lease, definition);
        });

        awaitEvents("start a1");
        assertThat(leases).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void completedWorkIsRunAgainOnlyForANewDefinition() {
        start(store, LONG_TERM, (lease, definition) -> Mono.fromRunnable(() -> events.add(definition)));
        want(Map.of("a", "a1"));
        awaitEvents("a1");
        want(Map.of("a", "a1", "b", "b1"));
        awaitEvents("a1", "b1");
        want(Map.of("a", "a2", "b", "b1"));
        awaitEvents("a1", "b1", "a2");
    }

    private LeaseLoop<String> start(Store replica, LeaseTiming timing, BiFunction<Lease, String, Mono<Void>> work) {
        LeaseLoop<String> loop = new LeaseLoop<>(replica.leases(), timing, wanted.asFlux(), work);
        loops.add(loop);
        loop.start();
        return loop;
    }

    private Mono<Void> endless(Lease lease, String definition) {
        return Mono.create(sink -> {
            leases.add(lease);
            events.add("start " + definition);
            sink.onCancel(() -> events.add("cancel " + definition));
        });
    }

    private void want(Map<String, String> definitions) {
        wanted.emitNext(definitions, Sinks.EmitFailureHandler.FAIL_FAST);
    }

    private void awaitEvents(String... expected) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(events).containsExactly(expected));
    }
}
