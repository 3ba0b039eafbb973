package dev.freshet.testkit.kafka;

import dev.freshet.testkit.Docker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.testcontainers.kafka.KafkaContainer;

/** A real Kafka cluster of one broker, with transactions. As a broker does by default, it makes topics that clients ask for. */
public final class TestKafka implements AutoCloseable {
    private static final Map<String, String> SETTINGS = Map.of(
            "offsets.topic.replication.factor", "1",
            "offsets.topic.num.partitions", "1",
            "transaction.state.log.replication.factor", "1",
            "transaction.state.log.min.isr", "1",
            "transaction.state.log.num.partitions", "1",
            "log.cleaner.backoff.ms", "100",
            "log.cleaner.dedupe.buffer.size", "2097152");

    private static @Nullable TestKafka shared;

    private final String address;
    private final @Nullable LocalBroker own;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicInteger topicCount = new AtomicInteger();

    private TestKafka(String address, @Nullable LocalBroker own) {
        this.address = address;
        this.own = own;
        admin = Admin.create(Map.of("bootstrap.servers", address));
        producer = newProducer(Map.of());
    }

    /** This JVM's one broker, which stops when the JVM does: a container where Docker answers, else a local process. */
    public static synchronized TestKafka shared() {
        if (shared == null) {
            shared = new TestKafka(Docker.answers() ? startContainer() : startProcess(), null);
        }
        return shared;
    }

    /**
     * A broker of the caller's own, to be closed. It is always a local process, which keeps its ports through a restart.
     *
     * @param listeners the security protocol of each listener beside the plain one, by its name
     */
    public static TestKafka start(Map<String, String> settings, Map<String, String> listeners) {
        LocalBroker broker = started(settings, listeners);
        return new TestKafka(broker.address(LocalBroker.PLAIN), broker);
    }

    /** The host and port of the listener that has neither TLS nor SASL. */
    public String address() {
        return address;
    }

    /** The port of a private broker's listener. */
    public int port(String listener) {
        return own().port(listener);
    }

    /** A client that the caller must not close. */
    public Admin admin() {
        return admin;
    }

    public KafkaTopic newTopic(int partitions) {
        return newTopic(partitions, Map.of());
    }

    /** Makes an empty topic with a name of its own. */
    public KafkaTopic newTopic(int partitions, Map<String, String> settings) {
        KafkaTopic topic = new KafkaTopic(this, "topic_" + topicCount.incrementAndGet(), partitions, settings);
        topic.create();
        return topic;
    }

    /** A producer that the caller closes. */
    public KafkaProducer<byte[], byte[]> newProducer(Map<String, String> settings) {
        Map<String, Object> all =
                new HashMap<>(Map.of("bootstrap.servers", address, "linger.ms", "0", "retry.backoff.ms", "20"));
        all.putAll(settings);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A producer that is ready to begin a transaction, and that the caller closes. */
    public KafkaProducer<byte[], byte[]> newTransactionalProducer() {
        KafkaProducer<byte[], byte[]> transactional = newProducer(
                Map.of("transactional.id", UUID.randomUUID().toString(), "transaction.timeout.ms", "600000"));
        transactional.initTransactions();
        return transactional;
    }

    /** Ends a private broker as a crash would. */
    public void kill() {
        own().kill();
    }

    /** Ends a private broker if it is running, and starts it again at the same address. */
    public void restart() {
        own().kill();
        own().start();
    }

    /** Ends a private broker and deletes its data. */
    @Override
    public void close() {
        LocalBroker broker = own();
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        broker.close();
    }

    KafkaProducer<byte[], byte[]> producer() {
        return producer;
    }

    private static String startContainer() {
        KafkaContainer container = new KafkaContainer("apache/kafka:4.4.0");
        SETTINGS.forEach((name, value) ->
                container.withEnv("KAFKA_" + name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
        container.start();
        return container.getBootstrapServers();
    }

    private static String startProcess() {
        LocalBroker broker = started(Map.of(), Map.of());
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "stop-test-kafka"));
        return broker.address(LocalBroker.PLAIN);
    }

    private static LocalBroker started(Map<String, String> settings, Map<String, String> listeners) {
        Map<String, String> all = new HashMap<>(SETTINGS);
        all.putAll(settings);
        LocalBroker broker = new LocalBroker(all, listeners);
        try {
            broker.start();
            return broker;
        } catch (RuntimeException e) {
            broker.close();
            throw e;
        }
    }

    private LocalBroker own() {
        if (own == null) {
            throw new IllegalStateException("other tests use the shared broker; take one from TestKafka.start");
        }
        return own;
    }
}
