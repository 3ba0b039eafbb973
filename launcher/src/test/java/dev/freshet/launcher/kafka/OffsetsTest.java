package dev.freshet.launcher.kafka;

import static dev.freshet.launcher.kafka.Bus.API;
import static dev.freshet.launcher.kafka.Bus.KAFKA;
import static dev.freshet.launcher.kafka.Bus.differences;
import static dev.freshet.launcher.kafka.Bus.eventually;
import static dev.freshet.launcher.kafka.Bus.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.kafka.KafkaTopic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What becomes of a source when offsets hold no record, or its records are taken away. */
class OffsetsTest {
    @Test
    void onlyCommittedTransactionsShowAndNoneKeepsAReadWaiting() {
        Bus bus = Bus.create("transacted");
        KafkaTopic topic = KAFKA.newTopic(2);
        try (KafkaProducer<byte[], byte[]> producer = KAFKA.newTransactionalProducer()) {
            write(producer, topic, "aborted before");
            producer.abortTransaction();
            write(producer, topic, "open");
            String keys = bus.follow("keys", "", "key", topic);
            topic.send(0, "behind the open one", "0");
            assertThat(rows(keys)).isEmpty();

            producer.commitTransaction();
            assertThat(rows(keys)).containsExactlyInAnyOrder("open", "open", "behind the open one");
            for (int round = 1; round <= 10; round++) {
                write(producer, topic, "committed");
                producer.commitTransaction();
                assertThat(rows(keys)).hasSize(3 + 2 * round);
            }
            write(producer, topic, "aborted last");
            producer.abortTransaction();
            assertThat(rows(keys)).hasSize(23);
            assertThat(differences(keys)).isEmpty();
        }
    }

    @Test
    void rowsOutliveTheirRecordsUntilAResync() {
        Bus bus = Bus.create("retained");
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("old", "1");
        topic.send("new", "2");
        String first = bus.follow("first", "", "partition, \"offset\", key", topic);
        assertThat(rows(first)).hasSize(2);
        topic.deleteBefore(0, 1);

        String second = bus.follow("second", "", "value", topic);
        assertThat(rows(second)).containsExactlyInAnyOrder("1", "2");
        assertThat(differences(first)).containsExactly("extra {\"partition\":0,\"offset\":0}");
        bus.alter("RESYNC");
        assertThat(rows(first)).containsExactly("0|1|new");
        assertThat(rows(second)).containsExactly("2");
    }

    @Test
    void aCompactedTopicVerifiesUnderUpsert() {
        Bus bus = Bus.create("compacted");
        KafkaTopic topic = KAFKA.newTopic(
                1,
                Map.of(
                        "cleanup.policy",
                        "compact",
                        "segment.ms",
                        "1",
                        "min.cleanable.dirty.ratio",
                        "0",
                        "delete.retention.ms",
                        "0"));
        String latest = bus.follow("latest", "envelope = 'upsert'", "key, value", topic);
        topic.send("kept", "1");
        topic.send("deleted", "1");
        assertThat(rows(latest)).hasSize(2);
        topic.send("kept", "2");
        topic.send("deleted", null);
        String records = bus.follow("records", "", "key, value", topic);
        eventually().until(() -> {
            topic.send("tick", "0");
            bus.alter("RESYNC");
            return rows(records).stream().noneMatch(row -> row.endsWith("|1"));
        });

        assertThat(rows(latest)).containsExactlyInAnyOrder("kept|2", "tick|0");
        assertThat(differences(latest)).isEmpty();
    }

    @Test
    void lostOffsetsHaltTheirTopicAloneUntilAResync() {
        Bus bus = Bus.create("overtaken");
        KafkaTopic topic = KAFKA.newTopic(1);
        KafkaTopic other = KAFKA.newTopic(1);
        topic.send("read", "0");
        String halted = bus.follow("halted", "", "key", topic);
        String healthy = bus.follow("healthy", "", "key", other);
        assertThat(rows(halted)).containsExactly("read");
        bus.whilePaused(() -> {
            List.of("lost", "lost too", "left").forEach(key -> topic.send(key, "0"));
            topic.deleteBefore(0, 3);
        });

        String loss = "partition 0 of topic \"" + topic.name() + "\" lost offsets 1 to 2 before they were read";
        assertThat(bus.awaitFailure()).contains(loss);
        bus.whilePaused(() -> other.send("goes on", "0"));
        eventually().until(() -> API.rows("TABLE " + healthy, Map.of()).equals(List.of(List.of("goes on"))));
        assertThat(bus.awaitFailure()).contains(loss);
        // A read's notices may be a second old.
        JsonNode stale = eventually()
                .until(
                        () -> API.sql("TABLE " + halted),
                        read -> read.get("notices").toString().contains("lost offsets 1 to 2"));
        assertThat(stale.get("rows")).hasToString("[[\"read\"]]");
        assertThat(API.post("TABLE " + halted, Map.of("consistency", "upstream", "timeoutSeconds", 1))
                        .status())
                .isEqualTo(504);

        bus.alter("RESYNC");
        assertThat(rows(halted)).containsExactly("left");
        assertThat(rows(healthy)).containsExactly("goes on");
        eventually().until(() -> API.sql("TABLE " + halted).path("notices").isEmpty());
    }

    @Test
    void aRecreatedTopicIsNoticedEvenIfItHasTheOffsets() {
        Bus bus = Bus.create("recreated");
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("old", "0");
        String keys = bus.follow("keys", "", "key", topic);
        assertThat(rows(keys)).containsExactly("old");
        bus.whilePaused(() -> {
            topic.recreate();
            topic.send("new", "0");
            topic.send("newer", "0");
        });

        assertThat(bus.awaitFailure()).contains("topic \"" + topic.name() + "\" was deleted and made again");
        assertThat(API.rows("TABLE " + keys, Map.of())).containsExactly(List.of("old"));
        API.sql("DROP SUBSOURCE " + keys);
        assertThat(rows(bus.follow("keys", "", "key", topic))).containsExactlyInAnyOrder("new", "newer");
    }

    @Test
    void aDeletedTopicIsAnErrorAndNothingIsEverMadeInTheCluster() throws Exception {
        Bus bus = Bus.create("deleted");
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("old", "0");
        String keys = bus.follow("keys", "", "key", topic);
        assertThat(rows(keys)).containsExactly("old");
        topic.delete();

        assertThat(bus.awaitFailure()).contains("topic \"" + topic.name() + "\" was deleted");
        bus.alter("RESYNC");
        eventually().until(() -> API.post("TABLE " + keys, Map.of()).body().contains("does not exist"));
        assertThat(API.post("CREATE SUBSOURCE deleted.typo AS SELECT key FROM deleted.\"no.such\"", Map.of())
                        .json()
                        .get("detail")
                        .asString())
                .isEqualTo("topic \"no.such\" does not exist");
        assertThat(KAFKA.admin().listTopics().names().get()).doesNotContain(topic.name(), "no.such");
        assertThat(KAFKA.admin().listGroups().all().get()).isEmpty();
    }

    /** Leaves a transaction open, with a record in each partition. */
    private static void write(KafkaProducer<byte[], byte[]> producer, KafkaTopic topic, String key) {
        producer.beginTransaction();
        for (int partition = 0; partition < 2; partition++) {
            Future<?> unused = producer.send(topic.record(partition, key, "0"));
        }
        producer.flush();
    }
}
