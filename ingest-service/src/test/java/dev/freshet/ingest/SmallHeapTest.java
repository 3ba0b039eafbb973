package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.Decoding.Envelope;
import dev.freshet.model.upstream.Decoding.Format;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The service in a JVM of its own, whose heap and direct memory are each a quarter of what passes through. */
class SmallHeapTest {
    private static final int HEAP_MEGABYTES = 64;
    private static final int ROW_BYTES = 16 << 10;
    private static final int ROWS = 4 * (HEAP_MEGABYTES << 20) / ROW_BYTES;

    /** Runs the service on a store until the input ends. */
    public static void main(String[] arguments) throws IOException {
        RunningIngest ingest = new RunningIngest(arguments[0]);
        System.in.readAllBytes();
        ingest.close();
        System.exit(0);
    }

    @Test
    void aTransactionAndASnapshotOfFourHeapsPassThrough(@TempDir Path folder) throws Exception {
        try (TestDatabase upstream = TestPostgres.shared().newDatabase();
                RunningIngest ingest = new RunningIngest()) {
            upstream.execute("CREATE TABLE t (v text, id int PRIMARY KEY)");
            Source source = ingest.createSource(upstream);
            Mirror streamed = ingest.follow(source, upstream, "t");
            Snapshot empty = ingest.awaitSnapshot(streamed);
            ingest.stop();
            upstream.execute(
                    "INSERT INTO t SELECT repeat('x', %d), g FROM generate_series(1, %d) g".formatted(ROW_BYTES, ROWS));
            Mirror copied = ingest.follow(source, upstream, "t");

            Path output = folder.resolve("output");
            Process service = startSmall(ingest.storeUrl, output);
            try {
                RunningIngest.awaitAcknowledged(upstream);
                ingest.awaitSnapshot(copied);
            } finally {
                service.getOutputStream().close();
                service.waitFor();
                assertThat(Files.readString(output)).doesNotContain("OutOf");
            }

            ingest.start();
            long through = ingest.awaitUpstream(source, RunningIngest.PATIENCE);
            assertHasEveryRow(ingest.store
                    .log()
                    .read(source.id(), empty.afterSequence(), through)
                    .mapNotNull(entry -> entry.operations().get(streamed.id())));
            assertHasEveryRow(ingest.store.snapshots().read(ingest.awaitSnapshot(copied)));
        }
    }

    @Test
    @Tag("long")
    void aBacklogAndAHistoryOfFourHeapsPassThrough(@TempDir Path folder) throws Exception {
        TestKafka kafka = TestKafka.shared();
        KafkaTopic topic = kafka.newTopic(4);
        TableName table = new TableName(null, topic.name(), Decoding.of(Envelope.UPSERT, null, Format.TEXT));
        try (RunningIngest ingest = new RunningIngest()) {
            Source source = ingest.createSource(SourceKind.KAFKA, new Endpoint(kafka.address(), null));
            Mirror streamed = ingest.follow(source, table);
            Snapshot empty = ingest.awaitSnapshot(streamed);
            ingest.setPaused(source, true);
            ingest.awaitStatus(source, status -> status.state() == SourceStatus.State.PAUSED);
            Mirror copied = ingest.follow(source, table);
            ingest.stop();
            ingest.setPaused(source, false);
            try (KafkaProducer<byte[], byte[]> producer =
                    kafka.newProducer(Map.of("compression.type", "lz4", "batch.size", "262144"))) {
                String value = "x".repeat(ROW_BYTES);
                for (int row = 0; row < ROWS; row++) {
                    Future<?> unused = producer.send(topic.record(null, Integer.toString(row), value));
                }
            }

            Path output = folder.resolve("output");
            Process service = startSmall(ingest.storeUrl, output);
            try {
                ingest.awaitSnapshot(copied);
            } finally {
                service.getOutputStream().close();
                service.waitFor();
                assertThat(Files.readString(output)).doesNotContain("OutOf");
            }

            long through = ingest.store.log().resume(source.id()).block().sequence();
            Flux<Batch> logged = ingest.store
                    .log()
                    .read(source.id(), empty.afterSequence(), through)
                    .mapNotNull(entry -> entry.operations().get(streamed.id()));
            for (Flux<Batch> batches : List.of(logged, ingest.store.snapshots().read(ingest.awaitSnapshot(copied)))) {
                assertThat(batches.map(Batch::size).reduce(Integer::sum).block())
                        .isEqualTo(ROWS);
            }
        }
    }

    private static Process startSmall(String storeUrl, Path output) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP_MEGABYTES + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName(),
                        storeUrl)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    private static void assertHasEveryRow(Flux<Batch> batches) {
        String value = "x".repeat(ROW_BYTES);
        Flux<Integer> ids = batches.concatMapIterable(
                batch -> IntStream.range(0, batch.size())
                        .filter(row ->
                                ((BytesColumn) batch.column(0)).copyString(row).equals(value))
                        .mapToObj(row -> Integer.valueOf(((BytesColumn) batch.column(1)).copyString(row)))
                        .toList(),
                1);
        assertThat(ids.collectSortedList().block())
                .isEqualTo(IntStream.rangeClosed(1, ROWS).boxed().toList());
    }
}
