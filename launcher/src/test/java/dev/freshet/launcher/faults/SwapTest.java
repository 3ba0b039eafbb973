package dev.freshet.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.faults.Replicated.Replica;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FeedCopy;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Swaps two aliases together under readers and writers, while query replicas and the catalog are killed. */
@Tag("long")
class SwapTest {
    private static final int SWAPS = Integer.getInteger("swaps", 20);
    /** Swap n moves both aliases to version n modulo this, so that an old meaning does not pass for a new one. */
    private static final int VERSIONS = 5;

    private static final String ACCOUNTS = "(SELECT version, sum(balance) AS total FROM accounts GROUP BY version)";
    private static final String ENTRIES = "(SELECT version, sum(amount) AS total FROM entries GROUP BY version)";
    private static final String COMPARISON = "SELECT a.version, b.version, a.total - b.total FROM %s a, %s b";
    /** Each gives one row: the version twice, and zero. */
    private static final List<String> QUERIES = List.of(
            COMPARISON.formatted(ACCOUNTS, ENTRIES),
            COMPARISON.formatted(ACCOUNTS, "totals"),
            COMPARISON.formatted("totals", "totals"));

    @AutoClose
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    @AutoClose
    private final Replicated freshet = new Replicated();

    private final AtomicInteger answers = new AtomicInteger();
    private volatile int begun;
    private volatile Swap acknowledged = new Swap(0, 0);

    private record Swap(int number, long time) {}

    @Test
    void noReadIsTornOrStaleAfterAnAcknowledgedSwap() throws Exception {
        freshet.start();
        define();
        long start = freshet.gateway().caughtUp("totals");
        FeedCopy resumed = new FeedCopy();
        follow(freshet.gateway(), resumed, "asOf=" + start, start);
        Replica first = freshet.replicas().get(0);
        Replica second = freshet.replicas().get(1);
        Map<Integer, Runnable> faults =
                Map.of(swapAt(15), first::kill, swapAt(50), this::killCatalog, swapAt(60), second::kill);
        Map<Integer, Replica> returns = Map.of(swapAt(40), first, swapAt(85), second);
        try (Loop writer = new Loop(Duration.ofMillis(100), this::write);
                // No death excuses the gateway, which must take the read to the other replica.
                Loop viaGateway = reader(freshet.gateway());
                Loop viaFirst = reader(first.service().api(), first);
                Loop viaSecond = reader(second.service().api(), second)) {
            for (int number = 1; number <= SWAPS; number++) {
                Runnable fault = faults.get(number);
                if (fault == null) {
                    swap(number);
                } else {
                    swapWhile(number, fault);
                }
                if (returns.containsKey(number)) {
                    returns.get(number).readmit();
                }
                // No swap is under way now, so only one answer is right.
                for (Replica replica : freshet.replicas()) {
                    if (replica.isUp()) {
                        read(replica.service().api(), QUERIES.get(number % QUERIES.size()), replica);
                    }
                }
                List<Replica> up =
                        freshet.replicas().stream().filter(Replica::isUp).toList();
                follow(
                        up.get(number % up.size()).service().api(),
                        resumed,
                        "after=" + resumed.time(),
                        acknowledged.time());
                assertThat(resumed.rows()).singleElement().asString().startsWith("[" + number % VERSIONS + ",");
                Loop.check(List.of(writer, viaGateway, viaFirst, viaSecond));
            }
        }
        FeedCopy unbroken = new FeedCopy();
        follow(freshet.gateway(), unbroken, "asOf=" + start, resumed.time());
        assertThat(resumed.states()).as("a feed that moved between replicas").isEqualTo(unbroken.states());
        assertThat(answers).as("reads beside the swaps").hasValueGreaterThan(SWAPS / 2);
        freshet.gateway()
                .assertSame(
                        upstream,
                        "SELECT * FROM totals",
                        "SELECT %d AS version, sum(amount) AS total FROM entry".formatted(SWAPS % VERSIONS));
    }

    private static void follow(Api api, FeedCopy copy, String start, long until) {
        Api.Response feed = api.get("/v1/relations/totals/changes?" + start + "&until=" + until);
        assertThat(feed.status()).as(feed.body()).isEqualTo(200);
        feed.body().lines().forEach(copy::take);
    }

    private static int swapAt(int percent) {
        return SWAPS * percent / 100;
    }

    private void define() {
        upstream.execute("""
    CREATE TABLE account (id int PRIMARY KEY, balance int);
    CREATE TABLE entry (id serial PRIMARY KEY, amount int);
    INSERT INTO account SELECT n, n FROM generate_series(1, 20) n;
    INSERT INTO entry (amount) SELECT balance FROM account""");
        Api api = freshet.gateway();
        api.follow("bank", upstream);
        api.sql(IntStream.range(0, VERSIONS).mapToObj("""
    CREATE SUBSOURCE accounts_%1$d AS SELECT id, balance, %1$d AS version FROM bank.public.account;
    CREATE SUBSOURCE entries_%1$d AS SELECT id, amount, %1$d AS version FROM bank.public.entry;
    """::formatted).collect(Collectors.joining()));
        api.sql(
                "CREATE ALIAS accounts FOR accounts_0; CREATE ALIAS entries FOR entries_0; CREATE MATERIALIZED VIEW totals AS "
                        + ENTRIES);
    }

    private void write() {
        upstream.execute(
                "BEGIN; UPDATE account SET balance = balance + 1 WHERE id = 1; INSERT INTO entry (amount) VALUES (1); COMMIT");
    }

    private void killCatalog() {
        freshet.catalog().process().kill();
        freshet.catalog().process().start();
        freshet.catalog().awaitReady();
    }

    /** The fault strikes once the swap has reached the store, which is normally while its view is staged. */
    private void swapWhile(int number, Runnable fault) throws Exception {
        String before = freshet.catalogTime();
        Future<?> swap = CompletableFuture.runAsync(() -> await().atMost(FreshetProcess.PATIENCE)
                .until(() -> {
                    Api.Response response = request(number);
                    if (response.status() != 503) {
                        acknowledge(number, response);
                    }
                    return acknowledged.number() == number;
                }));
        await().atMost(FreshetProcess.PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> swap.isDone() || !freshet.catalogTime().equals(before));
        fault.run();
        swap.get();
    }

    private void swap(int number) {
        acknowledge(number, request(number));
    }

    private Api.Response request(int number) {
        begun = number;
        return freshet.gateway()
                .post(
                        "ALTER ALIAS accounts SET accounts_%1$d; ALTER ALIAS entries SET entries_%1$d"
                                .formatted(number % VERSIONS),
                        Map.of());
    }

    private void acknowledge(int number, Api.Response response) {
        acknowledged = new Swap(number, response.ok().get("time").asLong());
    }

    private Loop reader(Api api, Replica... behind) {
        Random random = new Random(1);
        return new Loop(Duration.ofMillis(30), () -> {
            if (read(api, QUERIES.get(random.nextInt(QUERIES.size())), behind)) {
                answers.incrementAndGet();
            }
        });
    }

    /** Checks one read, and says whether it was answered. Only the death of a replica behind {@code api} excuses it. */
    private boolean read(Api api, String query, Replica... behind) {
        List<Integer> changes = changes(behind);
        BooleanSupplier excused =
                () -> changes.stream().anyMatch(count -> count % 2 == 1) || !changes.equals(changes(behind));
        Swap earliest = acknowledged;
        Api.Response response;
        try {
            response = api.post(query, Map.of());
        } catch (UncheckedIOException noAnswer) {
            assertThat(excused.getAsBoolean()).as(noAnswer.toString()).isTrue();
            return false;
        }
        if (response.status() == 503 && excused.getAsBoolean()) {
            return false;
        }
        List<Integer> possible = IntStream.rangeClosed(earliest.number(), begun)
                .mapToObj(number -> number % VERSIONS)
                .toList();

        JsonNode answer = response.ok();
        String read = "after %s, %s gave %s".formatted(earliest, query, response.body());
        assertThat(answer.get("rows")).as("torn: " + read).hasSize(1);
        List<Integer> row = answer.get("rows")
                .get(0)
                .valueStream()
                .map(value -> Integer.valueOf(value.asString()))
                .toList();
        assertThat(row).as("torn: " + read).containsExactly(row.get(0), row.get(0), 0);
        assertThat(row.get(0)).as("stale: " + read).isIn(possible);
        assertThat(answer.get("time").asLong()).as("stale: " + read).isGreaterThanOrEqualTo(earliest.time());
        return true;
    }

    private static List<Integer> changes(Replica... replicas) {
        return Stream.of(replicas).map(replica -> replica.changes().get()).toList();
    }
}
