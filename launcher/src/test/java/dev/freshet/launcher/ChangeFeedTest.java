package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Churn;
import dev.freshet.launcher.harness.FeedCopy;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The change feed from upstream to a subscriber, whose copy must only ever be what PostgreSQL once had. */
class ChangeFeedTest {
    private static final Api API = SharedServer.api();
    private static final String ITEMS = "TABLE feeds.item";
    private static Churn churn;

    @BeforeAll
    static void follow() {
        churn = new Churn("feeds");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            totals | MATERIALIZED VIEW %s AS %s | SELECT kind, count(*), sum(price) FROM feeds.item GROUP BY kind
            kinds  | MATERIALIZED VIEW %s AS %s | SELECT kind FROM feeds.item
            """)
    void aSubscriberThatKeepsLeavingMissesNothingAndRepeatsNothing(String name, String definition, String query)
            throws IOException {
        API.sql("CREATE " + definition.formatted("feeds." + name, query));
        String start = "asOf=" + API.caughtUp("feeds." + name);
        churn.record(query);
        CompletableFuture<Long> end = CompletableFuture.supplyAsync(() -> {
            churn.commit(12);
            return API.caughtUp("feeds." + name);
        });

        FeedCopy copy = new FeedCopy();
        Random random = new Random(1);
        BooleanSupplier done = () -> end.isDone() && copy.time() >= end.join();
        for (int lines = 1; !done.getAsBoolean(); ) {
            long before = copy.time();
            try (BufferedReader feed = open(name, copy.time() == 0 ? start : "after=" + copy.time())) {
                for (int left = lines; left > 0 && !done.getAsBoolean(); left--) {
                    copy.take(feed.readLine());
                }
            }
            copy.disconnect();
            // It stays longer if it left before one whole time had come.
            lines = copy.time() == before ? 3 * lines : 1 + random.nextInt(100);
        }

        churn.assertFollowed(query, copy.states());
    }

    @Test
    void anEventSourceResumesAtItsLastIdWhateverItsUrlSays() {
        long start = API.caughtUp("feeds.item");
        churn.record(ITEMS);
        churn.commit(3);
        API.caughtUp("feeds.item");
        churn.commit(3);
        String path = path("item", "asOf=" + start + "&until=" + API.caughtUp("feeds.item"));
        FeedCopy copy = new FeedCopy();

        String lastId = null;
        Iterator<String> first = API.call("GET", path, "", "Accept", "text/event-stream")
                .body()
                .lines()
                .iterator();
        for (String line = first.next(); !line.isEmpty() || copy.states().size() < 2; line = first.next()) {
            lastId = line.startsWith("id:") ? line.substring("id:".length()).strip() : lastId;
            takeEvent(copy, line);
        }
        API.call("GET", path, "", "Accept", "text/event-stream", "Last-Event-ID", lastId)
                .body()
                .lines()
                .forEach(line -> takeEvent(copy, line));

        churn.assertFollowed(ITEMS, copy.states());
    }

    @Test
    void aSwapArrivesAsItsDifferenceLiveAndWhenReadLater() throws IOException {
        API.sql("""
                CREATE ALIAS feeds.front FOR feeds.item;
                CREATE SUBSOURCE feeds.low AS SELECT * FROM feeds.feeds.item WHERE id < 100;
                CREATE SUBSOURCE feeds.high AS SELECT * FROM feeds.feeds.item WHERE id > 110""");
        String start = "asOf=" + API.caughtUp("feeds.front, feeds.low, feeds.high WHERE false");
        List<String> before = churn.answer(ITEMS);
        List<String> leaving = churn.answer("SELECT * FROM feeds.item WHERE id BETWEEN 100 AND 110");
        String union = "SELECT * FROM feeds.item WHERE id NOT BETWEEN 100 AND 110";
        churn.record(union);
        FeedCopy live = new FeedCopy();

        long swap;
        long end;
        try (BufferedReader feed = open("front", start)) {
            swap = API.sql("ALTER ALIAS feeds.front SET ALL (feeds.low, feeds.high)")
                    .get("time")
                    .asLong();
            churn.commit(4);
            end = API.caughtUp("feeds.front");
            readUntil(end, feed, live);
        }

        assertThat(live.states().get(0)).isEqualTo(before);
        churn.assertFollowed(union, live.states().subList(1, live.states().size()));
        assertThat(replay("front", start + "&until=" + end).states()).isEqualTo(live.states());
        assertThat(API.get(path("front", "after=" + (swap - 1) + "&until=" + swap))
                        .body()
                        .lines()
                        .map(JsonMapper.shared()::readTree)
                        .filter(line -> line.has("row"))
                        .map(line -> FeedCopy.rowText(line.get("row"))))
                .containsExactlyInAnyOrderElementsOf(leaving);
    }

    @Test
    void rowsEnterAndLeaveFiltersAndKeyRanges() {
        API.sql(
                "CREATE SUBSOURCE feeds.parted WITH (partitions = 3, partition_by = 'kind') AS SELECT * FROM feeds.feeds.item");
        long start = API.caughtUp("feeds.parted");
        String filtered = "SELECT * FROM feeds.item WHERE kind IN ('kind 1', 'kind 2') AND price >= 150";
        churn.record(filtered);
        churn.commit(8);
        String times = "asOf=" + start + "&until=" + API.caughtUp("feeds.parted");

        churn.assertFollowed(
                filtered,
                replay("parted", times + "&kind=in.(kind%201,kind%202)&price=gte.150")
                        .states());
        List<String> ofAllRanges = new ArrayList<>();
        for (String range : List.of("-80", "80-")) {
            List<String> rows = replay("parted", times + "&keyRange=" + range).rows();
            JsonNode page = API.get("/v1/relations/feeds.parted/rows?format=text&keyRange=" + range)
                    .ok();
            assertThat(rows)
                    .isNotEmpty()
                    .isEqualTo(page.get("rows")
                            .valueStream()
                            .map(FeedCopy::rowText)
                            .sorted()
                            .toList());
            ofAllRanges.addAll(rows);
        }
        assertThat(ofAllRanges).containsExactlyInAnyOrderElementsOf(churn.answer(ITEMS));
    }

    @Test
    void aSubscriberThatStopsReadingHoldsUpNoOtherAndLosesNothing() throws IOException {
        // Some 10 MB of changes, which is more than the sockets between can hold.
        String wide = "SELECT id, repeat(md5(price::text), 3000) AS padding FROM feeds.item WHERE id < 30";
        API.sql("CREATE MATERIALIZED VIEW feeds.wide AS " + wide);
        String start = "asOf=" + API.caughtUp("feeds.wide");
        churn.record(wide);
        FeedCopy quick = new FeedCopy();
        FeedCopy slow = new FeedCopy();

        try (BufferedReader stalled = open("wide", start);
                BufferedReader flowing = open("wide", start)) {
            for (int round = 0; round < 9; round++) {
                churn.commit(1);
                readUntil(API.caughtUp("feeds.wide"), flowing, quick);
            }
            readUntil(quick.time(), stalled, slow);
        }

        churn.assertFollowed(wide, quick.states());
        assertThat(slow.states()).isEqualTo(quick.states());
    }

    private static void takeEvent(FeedCopy copy, String line) {
        if (line.startsWith("data:")) {
            copy.take(line.substring("data:".length()));
        }
    }

    private static void readUntil(long time, BufferedReader feed, FeedCopy copy) throws IOException {
        while (copy.time() < time) {
            copy.take(feed.readLine());
        }
    }

    private static FeedCopy replay(String name, String parameters) {
        Api.Response response = API.get(path(name, parameters));
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        FeedCopy copy = new FeedCopy();
        response.body().lines().forEach(copy::take);
        return copy;
    }

    private static BufferedReader open(String name, String parameters) throws IOException {
        URLConnection connection =
                URI.create(API.url() + path(name, parameters)).toURL().openConnection();
        connection.setRequestProperty("Accept", "application/x-ndjson");
        connection.setReadTimeout((int) FreshetProcess.PATIENCE.toMillis());
        return new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.UTF_8));
    }

    private static String path(String name, String parameters) {
        return "/v1/relations/feeds." + name + "/changes?format=text&" + parameters;
    }
}
