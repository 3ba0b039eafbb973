package dev.freshet.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import tools.jackson.databind.JsonNode;

/** Reads the bank through both lanes, and holds each answer against the bank's rules and all the answers before it. */
public final class Audit {
    private static final String OF_SUBSOURCES = """
            SELECT sum(moves), sum(balance), sum(settled) + (SELECT coalesce(sum(amount), 0) FROM entry) FROM account""";
    private static final String OF_A_VIEW = "SELECT sum(moves), sum(balance) FROM branches";
    private static final String OF_ALL = """
            SELECT sum(a.moves), sum(a.moves) - (SELECT sum(moves) FROM branches),
                count(*) FILTER (WHERE a.balance IS DISTINCT FROM p.balance OR a.moves IS DISTINCT FROM p.moves)
            FROM account a LEFT JOIN posted p ON p.id = a.id""";

    /** Each gives the bank's moves, and then only zeros. */
    private static final List<String> QUERIES = List.of(OF_SUBSOURCES, OF_A_VIEW, OF_ALL);

    private static final int TIMEOUT_SECONDS = 3;

    private enum Mode {
        LATEST,
        MIN_TIME,
        AS_OF,
        UPSTREAM
    }

    private final LongSupplier acknowledgedMoves;
    private final NavigableMap<Long, Long> movesByTime = new TreeMap<>();
    private final Map<String, Long> latestTimeByQuery = new ConcurrentHashMap<>();
    private final Map<Integer, Long> viewMovesByLane = new ConcurrentHashMap<>();
    private final Map<Mode, Integer> answers = new EnumMap<>(Mode.class);
    private volatile long latestTime;
    private volatile String lastRefusal = "none";

    public Audit(LongSupplier acknowledgedMoves) {
        this.acknowledgedMoves = acknowledgedMoves;
    }

    /** Makes one read each time that it is run. */
    public Runnable reader(int lane, Api api, long seed) {
        Random random = new Random(seed);
        return () -> {
            Mode mode = latestTime == 0 || random.nextBoolean()
                    ? Mode.LATEST
                    : Mode.values()[random.nextInt(Mode.values().length)];
            try {
                read(lane, api, QUERIES.get(random.nextInt(QUERIES.size())), mode, random);
            } catch (UncheckedIOException noAnswer) {
                lastRefusal = noAnswer.toString();
            }
        };
    }

    /** The most moves that a read of a view through this lane has shown. */
    public long movesSeen(int lane) {
        return viewMovesByLane.getOrDefault(lane, 0L);
    }

    public synchronized void assertEveryModeWasAnswered() {
        assertThat(answers).containsOnlyKeys(Mode.values());
    }

    @Override
    public synchronized String toString() {
        return "answers " + answers + ", moves by lane " + viewMovesByLane + ", last refusal: " + lastRefusal;
    }

    private void read(int lane, Api api, String query, Mode mode, Random random) {
        long leastMoves = mode == Mode.UPSTREAM ? acknowledgedMoves.getAsLong() : 0;
        long leastTime = switch (mode) {
            case LATEST, UPSTREAM -> latestTimeByQuery.getOrDefault(query, 0L);
            case MIN_TIME -> latestTime;
            case AS_OF -> earlierTime(random);
        };
        Map<String, Object> fields = new HashMap<>(
                switch (mode) {
                    case LATEST -> Map.of();
                    case MIN_TIME -> Map.of("minTime", leastTime);
                    case AS_OF -> Map.of("asOf", leastTime);
                    case UPSTREAM -> Map.of("consistency", "upstream");
                });
        fields.put("timeoutSeconds", TIMEOUT_SECONDS);
        Api.Response response = api.post(query, fields);
        if (response.status() == 503 || response.status() == 504 || (mode == Mode.AS_OF && response.status() == 410)) {
            lastRefusal = response.body();
            return;
        }
        String read = "lane %d answered %s to %s %s".formatted(lane, response.body(), query, fields);
        assertThat(response.status()).as(read).isEqualTo(200);
        JsonNode answer = response.json();
        long time = answer.get("time").asLong();
        List<Long> row = answer.get("rows")
                .get(0)
                .valueStream()
                .map(value -> Long.valueOf(value.asString()))
                .toList();
        long moves = row.get(0);
        assertThat(row.subList(1, row.size())).as("half a transaction: " + read).containsOnly(0L);
        assertThat(time).as("back in time: " + read).isGreaterThanOrEqualTo(leastTime);
        assertThat(moves).as("behind upstream: " + read).isGreaterThanOrEqualTo(leastMoves);
        record(mode, time, moves, read);
        if (mode != Mode.AS_OF) {
            latestTimeByQuery.merge(query, time, Math::max);
        }
        if (!query.equals(OF_SUBSOURCES)) {
            viewMovesByLane.merge(lane, moves, Math::max);
        }
    }

    /** The time of an answer of a few seconds ago. */
    private synchronized long earlierTime(Random random) {
        return movesByTime.ceilingKey(latestTime - random.nextLong(10_000_000));
    }

    /** All answers make one history, in which a time has one state and a later time no earlier state. */
    private synchronized void record(Mode mode, long time, long moves, String read) {
        Map.Entry<Long, Long> before = movesByTime.floorEntry(time);
        Map.Entry<Long, Long> after = movesByTime.ceilingEntry(time);
        assertThat(moves)
                .as("out of order with %s and %s: %s", before, after, read)
                .isBetween(before == null ? 0 : before.getValue(), after == null ? Long.MAX_VALUE : after.getValue());
        movesByTime.put(time, moves);
        latestTime = movesByTime.lastKey();
        answers.merge(mode, 1, Integer::sum);
    }
}
