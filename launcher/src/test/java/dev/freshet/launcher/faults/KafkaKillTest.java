package dev.freshet.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A producer numbers the records of each partition, and aborts some transactions. While Freshet is killed, every read must
 * count each number up to the highest exactly once.
 */
@Tag("long")
class KafkaKillTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int KILLS = Integer.getInteger("kills", 6);
    private static final int PARTITIONS = 3;
    private static final int KEYS = 50;

    @AutoClose
    private final KafkaProducer<byte[], byte[]> producer = TestKafka.shared().newTransactionalProducer();

    @AutoClose
    private final Twins twins = new Twins();

    private final KafkaTopic events = TestKafka.shared().newTopic(PARTITIONS);
    private final KafkaTopic states = TestKafka.shared().newTopic(PARTITIONS);
    private final Random random = new Random(SEED);
    private final Map<String, String> committedStates = new HashMap<>();
    private final AtomicLongArray committed = new AtomicLongArray(PARTITIONS);
    private final AtomicLong seen = new AtomicLong();
    private final List<Loop> loops = new ArrayList<>();

    @Test
    void eachCommittedRecordCountsExactlyOnce() throws Exception {
        loops.add(new Loop(Duration.ofMillis(30), this::produce));
        try {
            twins.api(0).sql("""
                    CREATE SOURCE bus FROM KAFKA '%s';
                    CREATE SUBSOURCE events AS SELECT "partition" AS part, (value->>'n')::bigint AS n FROM bus."%s";
                    CREATE SUBSOURCE states WITH (envelope = 'upsert', value_format = 'text') AS SELECT key, value FROM bus."%s";
                    CREATE MATERIALIZED VIEW tally AS
                      SELECT part, count(*) AS records, count(DISTINCT n) AS numbers, min(n), max(n) FROM events GROUP BY part""".formatted(TestKafka.shared().address(), events.name(), states.name()));
            Deployment.LANES.forEach(
                    lane -> loops.add(new Loop(Duration.ofMillis(100), () -> auditIfUp(twins.api(lane)))));
            for (int kill = 0; kill < KILLS; kill++) {
                awaitProgress();
                twins.kill(kill % 3 == 2);
            }
            awaitProgress();
        } finally {
            loops.forEach(Loop::close);
        }
        Loop.check(loops);

        for (int lane : Deployment.LANES) {
            Map<String, String> upstream = Map.of("consistency", "upstream");
            assertThat(audit(twins.api(lane).rows("TABLE tally", upstream))).isEqualTo(committedRecords());
            assertThat(twins.api(lane).rows("TABLE states", upstream))
                    .containsExactlyInAnyOrderElementsOf(committedStates.entrySet().stream()
                            .map(state -> List.of(state.getKey(), state.getValue()))
                            .toList());
        }
        twins.assertNothingWasCopiedAgain();
        System.out.printf("%d kills of seed %d, %d records%n", KILLS, SEED, committedRecords());
    }

    /** The numbers of an aborted transaction are used again, so they would show as doubles. */
    private void produce() {
        int partition = random.nextInt(PARTITIONS);
        int count = random.nextInt(50) == 0 ? 2000 : random.nextInt(1, 10);
        String key = "key " + random.nextInt(KEYS);
        String state = random.nextInt(4) == 0 ? null : "state " + random.nextInt();
        producer.beginTransaction();
        for (int index = 1; index <= count; index++) {
            Future<?> unused =
                    producer.send(events.record(partition, null, "{\"n\":" + (committed.get(partition) + index) + "}"));
        }
        Future<?> unused = producer.send(states.record(null, key, state));
        producer.flush();
        if (random.nextInt(5) == 0) {
            producer.abortTransaction();
        } else {
            producer.commitTransaction();
            committed.addAndGet(partition, count);
            committedStates.compute(key, (same, earlier) -> state);
        }
    }

    private void auditIfUp(Api api) {
        Api.Response response;
        try {
            response = api.post("TABLE tally", Map.of("timeoutSeconds", 3));
        } catch (UncheckedIOException killed) {
            return;
        }
        if (response.status() != 503 && response.status() != 504) {
            seen.accumulateAndGet(audit(Api.rowsOf(response.ok())), Math::max);
        }
    }

    /** Gives the number of records in a sound tally. */
    private static long audit(List<List<String>> tally) {
        assertThat(tally)
                .allSatisfy(
                        row -> assertThat(row).containsExactly(row.get(0), row.get(1), row.get(1), "1", row.get(1)));
        return tally.stream().mapToLong(row -> Long.parseLong(row.get(1))).sum();
    }

    private long committedRecords() {
        return IntStream.range(0, PARTITIONS).mapToLong(committed::get).sum();
    }

    private void awaitProgress() {
        long before = committedRecords();
        await().atMost(FreshetProcess.PATIENCE).pollInSameThread().until(() -> {
            Loop.check(loops);
            return seen.get() > before + 50;
        });
    }
}
