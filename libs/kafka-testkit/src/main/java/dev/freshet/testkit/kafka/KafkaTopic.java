package dev.freshet.testkit.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A topic of a {@link TestKafka}. Each change has taken effect when its method returns. */
public final class KafkaTopic {
    private final TestKafka kafka;
    private final String name;
    private final Map<String, String> settings;
    private int partitions;

    /** The shared producer would go on with what it knew of the topic's old shape. */
    private boolean reshaped;

    KafkaTopic(TestKafka kafka, String name, int partitions, Map<String, String> settings) {
        this.kafka = kafka;
        this.name = name;
        this.partitions = partitions;
        this.settings = settings;
    }

    public String name() {
        return name;
    }

    /** A record for any producer. With no partition, the key chooses one. */
    public ProducerRecord<byte[], byte[]> record(
            @Nullable Integer partition, @Nullable String key, @Nullable String value) {
        return new ProducerRecord<>(name, partition, bytes(key), bytes(value));
    }

    public long send(@Nullable String key, @Nullable String value) {
        return send(record(null, key, value));
    }

    public long send(int partition, @Nullable String key, @Nullable String value) {
        return send(record(partition, key, value));
    }

    /** Returns the record's offset. */
    public long send(ProducerRecord<byte[], byte[]> record) {
        if (!reshaped) {
            return done(kafka.producer().send(record)).offset();
        }
        try (KafkaProducer<byte[], byte[]> fresh = kafka.newProducer(Map.of())) {
            return done(fresh.send(record)).offset();
        }
    }

    /** Removes a partition's oldest records, as retention does. */
    public void deleteBefore(int partition, long offset) {
        done(kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(name, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    public void addPartitions(int total) {
        done(kafka.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(total)))
                .all());
        partitions = total;
        reshaped = true;
        eventually(this::isServed);
    }

    public void delete() {
        done(kafka.admin().deleteTopics(List.of(name)).all());
        reshaped = true;
        eventually(() -> !done(kafka.admin().listTopics().names()).contains(name));
    }

    /** Replaces the topic by an empty one of the same name. */
    public void recreate() {
        delete();
        create();
    }

    void create() {
        done(kafka.admin()
                .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all());
        eventually(this::isServed);
    }

    private boolean isServed() {
        return done(kafka.admin().listTopics().names()).contains(name)
                && IntStream.range(0, partitions)
                        .allMatch(partition -> !done(kafka.admin()
                                        .listOffsets(Map.of(new TopicPartition(name, partition), OffsetSpec.latest()))
                                        .all())
                                .isEmpty());
    }

    private static void eventually(BooleanSupplier condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(2))
                .until(condition::getAsBoolean);
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static <T> T done(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
