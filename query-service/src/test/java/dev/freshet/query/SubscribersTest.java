package dev.freshet.query;

import static dev.freshet.query.ServedStore.STORE;
import static dev.freshet.query.ServedStore.bean;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.query.feed.FeedRequest;
import dev.freshet.query.feed.Feeds;
import dev.freshet.query.feed.Framing;
import dev.freshet.query.feed.Outlet;
import dev.freshet.query.feed.Topic;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.query.read.Reads;
import dev.freshet.query.replica.Replicas;
import dev.freshet.query.rows.Selection;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.security.Caller;
import dev.freshet.service.security.Grants;
import dev.freshet.service.work.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Subscribers that take their bytes when a test says so. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SubscribersTest {
    private static final Field ID = new Field("id", Type.INTEGER);
    private static final Duration PATIENT = Duration.ofMinutes(1);
    private static final Workers WORKERS = new Workers("test", 2, 1000);
    private static final ExecutorService LOOP = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    private final List<Feeds> started = new ArrayList<>();

    @AfterEach
    void stop() {
        started.forEach(Feeds::stop);
    }

    @Test
    void thoseWhoKeepUpGetTheVerySameBytes() {
        Subsource table = newSubsource("shared_feed", ID);
        long start = insert(table, "SELECT 0");
        Feeds feeds = feeds(PATIENT, 1 << 20);
        List<Client> clients = List.of(new Client(feeds, table, start), new Client(feeds, table, start));
        long first = insert(table, "SELECT 1");
        clients.forEach(client -> client.awaitProgress(first));

        long second = insert(table, "SELECT 2");

        clients.forEach(client -> client.awaitProgress(second));
        assertThat(clients.get(0).pieceWith("{\"id\":2}"))
                .isSameAs(clients.get(1).pieceWith("{\"id\":2}"));
    }

    @Test
    void aCrowdOfSeveralGroupsMissesNothingWhileSomeLeave() {
        Subsource table = newSubsource("crowded_feed", ID);
        long start = insert(table, "SELECT 0");
        Feeds feeds = feeds(PATIENT, 1 << 20);
        List<Client> crowd = new ArrayList<>(List.of(new Client(feeds, table, start)));
        long first = insert(table, "SELECT 1");
        crowd.get(0).awaitProgress(first);
        Stream.generate(() -> new Client(feeds, table, first)).limit(300).forEach(crowd::add);

        for (int id = 2; id <= 10; id++) {
            crowd.remove(0).feed.dispose();
            insert(table, "SELECT " + id);
        }

        eventually(() -> crowd.stream().allMatch(client -> client.changes().size() == 9));
        assertThat(crowd).extracting(Client::changes).containsOnly(crowd.get(0).changes());
    }

    @Test
    void oneThatPausesDelaysNobodyHoldsItsPlaceAndCatchesUpFromTheStore() {
        Subsource table = newSubsource("paused_feed", ID);
        long start = insert(table, "SELECT 0");
        Feeds feeds = feeds(PATIENT, 4);
        Client slow = new Client(feeds, table, start);
        Client quick = new Client(feeds, table, start);
        slow.awaitProgress(insert(table, "SELECT -1"));
        slow.pause();
        long stalled = insert(table, "SELECT -2");
        quick.awaitProgress(stalled);
        eventually(() -> slow.untaken.size() == 1);

        // More times than a replica remembers, and more rows than one read of the store takes.
        long last = insert(table, "SELECT generate_series(100, 20000)");
        for (int id = 1; id <= 70; id++) {
            last = insert(table, "SELECT " + id);
        }
        quick.awaitProgress(last);

        assertThat(slow.untaken).hasSize(1);
        eventually(() -> holds(table).contains("lagging feed"));
        slow.resume();
        slow.awaitProgress(last);
        assertThat(slow.changes()).hasSize(2 + 19_901 + 70).isEqualTo(quick.changes());
        assertThat(slow.pieces).allMatch(piece -> Client.text(piece).length() < 128 << 10);

        slow.awaitProgress(insert(table, "SELECT -3"));
        eventually(() -> holds(table).equals(List.of("feed")));
        slow.feed.dispose();
        quick.feed.dispose();
        eventually(() -> holds(table).isEmpty() && feeds.subscriberCount() == 0);
    }

    @Test
    void oneThatTakesNothingIsCutAndResumesWhereItIsTold() {
        Subsource table = newSubsource("cut_feed", ID);
        long start = insert(table, "SELECT 0");
        long large = insert(table, "SELECT generate_series(1, 5000)");
        Client slow = new Client(feeds(Duration.ofMillis(100), 1 << 20), table, start, 1);

        eventually(slow.feed::isDisposed);

        JsonNode last = slow.lastLine();
        assertThat(slow.changes()).hasSizeBetween(1, 4999);
        assertThat(last.at("/problem/code").asString()).isEqualTo("too_slow");
        assertThat(last.at("/problem/hint").asString()).contains("after=" + start);
        assertThat(OpenFeed.all("cut_feed?after=" + last.get("time") + "&until=" + large))
                .hasSize(1 + 5000);
        eventually(() -> holds(table).isEmpty());
    }

    @Test
    void aStopSaysWhereToResumeUnlessTheFirstRowsAreIncomplete() {
        Subsource table = newSubsource("stopped_feed", ID);
        long start = insert(table, "SELECT generate_series(1, 5000)");
        Feeds feeds = feeds(PATIENT, 1 << 20);
        Client level = new Client(feeds, table, start);
        Client starting = new Client(feeds, table, null, 0);
        level.awaitProgress(start);
        eventually(() -> !starting.untaken.isEmpty());

        feeds.stop();

        eventually(() -> level.feed.isDisposed() && starting.feed.isDisposed());
        assertThat(level.lastLine().at("/problem/code").asString()).isEqualTo("service_unavailable");
        assertThat(level.lastLine().get("time").asLong()).isGreaterThanOrEqualTo(start);
        assertThat(starting.changes()).hasSizeBetween(1, 4999);
        assertThat(starting.lastLine().propertyNames()).containsExactly("type", "problem");
    }

    private Feeds feeds(Duration patience, long sharedBytes) {
        Feeds feeds = new Feeds(
                STORE,
                bean(Reads.class),
                bean(Replicas.class),
                WORKERS,
                WORKERS,
                bean(MemoryBudget.class),
                new Feeds.Limits(patience, sharedBytes));
        started.add(feeds);
        feeds.start();
        return feeds;
    }

    private static List<String> holds(Subsource table) {
        STORE.readerHolds().flush().block();
        return ServedStore.DATABASE
                .rows("SELECT reader FROM freshet.live_reader_hold WHERE reader LIKE '%feed' AND collection_id = "
                        + table.id())
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static void eventually(BooleanSupplier condition) {
        Awaitility.await().pollDelay(Duration.ZERO).atMost(PATIENT).until(condition::getAsBoolean);
    }

    private static final class Client implements Outlet {
        final List<List<byte[]>> pieces = new CopyOnWriteArrayList<>();
        final List<Runnable> untaken = new CopyOnWriteArrayList<>();
        final Disposable feed;
        private final AtomicInteger appetite;

        Client(Feeds feeds, Subsource table, long after) {
            this(feeds, table, after, Integer.MAX_VALUE);
        }

        /** One that takes only so many pieces. */
        Client(Feeds feeds, Subsource table, @Nullable Long after, int appetite) {
            this.appetite = new AtomicInteger(appetite);
            Topic topic = new Topic(
                    Selection.of(table.name().name(), Grants.ALL, null, null, Map.of()),
                    ValueFormat.JSON,
                    Framing.NDJSON);
            ReadOptions start = new ReadOptions(false, after, 0, null, PATIENT, Caller.ANONYMOUS);
            feed = feeds.serve(new FeedRequest(topic, start, after != null, Long.MAX_VALUE), Mono.just(this))
                    .subscribe();
        }

        @Override
        public Executor loop() {
            return LOOP;
        }

        @Override
        public boolean write(List<byte[]> bytes, Runnable taken) {
            pieces.add(bytes);
            if (appetite.getAndDecrement() > 0) {
                return true;
            }
            untaken.add(taken);
            return false;
        }

        void pause() {
            appetite.set(0);
        }

        void resume() {
            appetite.set(Integer.MAX_VALUE);
            untaken.forEach(LOOP::execute);
        }

        void awaitProgress(long time) {
            eventually(() -> !pieces.isEmpty()
                    && lastLine().get("type").asString().equals("progress")
                    && lastLine().get("time").asLong() >= time);
        }

        byte[] pieceWith(String text) {
            return pieces.stream()
                    .flatMap(List::stream)
                    .filter(piece -> new String(piece, UTF_8).contains(text))
                    .findFirst()
                    .orElseThrow();
        }

        List<String> changes() {
            return pieces.stream()
                    .flatMap(piece -> text(piece).lines())
                    .filter(line -> line.contains("\"change\""))
                    .toList();
        }

        static String text(List<byte[]> piece) {
            return piece.stream().map(part -> new String(part, UTF_8)).collect(Collectors.joining());
        }

        JsonNode lastLine() {
            String piece = text(pieces.get(pieces.size() - 1)).strip();
            return JsonMapper.shared().readTree(piece.substring(piece.lastIndexOf('\n') + 1));
        }
    }
}
