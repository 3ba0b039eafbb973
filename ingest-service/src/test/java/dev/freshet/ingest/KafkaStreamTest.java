package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A topic's snapshot and the log after it, which together must have each record once. */
class KafkaStreamTest {
    private static final TestKafka KAFKA = TestKafka.shared();
    private static final TestDatabase STORE = TestPostgres.shared().newDatabase();

    private static RunningIngest ingest;
    private Source source;

    @BeforeAll
    static void start() {
        ingest = new RunningIngest(STORE.url());
    }

    @AfterAll
    static void stop() {
        ingest.close();
    }

    @BeforeEach
    void createSource() {
        source = ingest.createSource(SourceKind.KAFKA, new Endpoint(KAFKA.address(), null));
    }

    @AfterEach
    void dropSource() {
        ingest.drop(source);
    }

    @Test
    void mirrorsThatJoinUnderLoadAndBetweenRestartsHaveEachRecordOnce() {
        KafkaTopic topic = KAFKA.newTopic(3);
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Integer> written = CompletableFuture.supplyAsync(() -> {
            int count = 0;
            for (; writing.get(); count++) {
                topic.send(count % 3, null, "0");
            }
            return count;
        });
        List<Mirror> mirrors = new ArrayList<>();
        try {
            for (int round = 0; round < 2; round++) {
                mirrors.add(follow(topic));
                ingest.awaitSnapshot(mirrors.get(mirrors.size() - 1));
                mirrors.add(follow(topic));
                ingest.stop();
                ingest.start();
            }
        } finally {
            writing.set(false);
        }

        mirrors.forEach(mirror -> ingest.contents(mirror).assertHasRows(written.join()));
    }

    @Test
    void readsEveryCompression() {
        KafkaTopic topic = KAFKA.newTopic(1);
        for (String compression : List.of("gzip", "snappy", "lz4", "zstd")) {
            try (KafkaProducer<byte[], byte[]> producer = KAFKA.newProducer(Map.of("compression.type", compression))) {
                Future<?> unused = producer.send(topic.record(0, compression, "0"));
            }
        }

        ingest.contents(follow(topic)).assertHasRows(4);
    }

    @Test
    void aSnapshotThatStandsStillHoldsUpNoOtherTopic() throws SQLException {
        KafkaTopic busy = KAFKA.newTopic(1);
        KafkaTopic added = KAFKA.newTopic(1);
        Mirror streamed = follow(busy);
        ingest.awaitSnapshot(streamed);
        added.send("a", "0");

        Mirror loading;
        try (Connection store = STORE.connect();
                Statement lock = store.createStatement()) {
            store.setAutoCommit(false);
            lock.execute("LOCK freshet.snapshot_piece IN SHARE MODE");
            loading = follow(added);
            ingest.awaitStatus(source, status -> status.state() == SourceStatus.State.SNAPSHOTTING);
            busy.send("b", "0");
            ingest.contents(streamed).assertHasRows(1);
            assertThat(ingest.frontier(loading).snapshotFinished()).isFalse();
        }
        ingest.contents(loading).assertHasRows(1);
    }

    @Test
    void aTopicThatIsReplacedBeforeItsFirstRecordIsReadNeedsNoResyncByHand() {
        KafkaTopic topic = KAFKA.newTopic(1);
        ingest.setPaused(source, true);
        ingest.awaitStatus(source, status -> status.state() == SourceStatus.State.PAUSED);
        Mirror mirror = follow(topic);
        topic.recreate();
        topic.send("a", "0");
        ingest.setPaused(source, false);

        assertThat(ingest.awaitStale(mirror)).endsWith("was deleted and made again");
        ingest.contents(ingest.succeed(mirror)).assertHasRows(1);
    }

    @Test
    void anIdleSourceKeepsItsLagDownWhateverItsRecordsSay() {
        KafkaTopic topic = KAFKA.newTopic(1);
        ingest.awaitSnapshot(follow(topic));
        topic.send(new ProducerRecord<>(topic.name(), 0, 1L, null, new byte[] {'0'}));
        long sent = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

        RunningIngest.eventually()
                .until(() -> ingest.store
                                .log()
                                .resume(source.id())
                                .block()
                                .boundary()
                                .upstreamTime()
                        > sent);
    }

    private Mirror follow(KafkaTopic topic) {
        return ingest.follow(source, new TableName(null, topic.name(), Decoding.DEFAULT));
    }
}
