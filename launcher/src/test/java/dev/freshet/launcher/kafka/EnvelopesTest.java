package dev.freshet.launcher.kafka;

import static dev.freshet.launcher.kafka.Bus.API;
import static dev.freshet.launcher.kafka.Bus.KAFKA;
import static dev.freshet.launcher.kafka.Bus.differences;
import static dev.freshet.launcher.kafka.Bus.rowError;
import static dev.freshet.launcher.kafka.Bus.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.kafka.KafkaTopic;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What records come to. Each test has VERIFY read them all again, so that snapshot and stream must agree. */
class EnvelopesTest {
    private static final Bus BUS = Bus.create("envelopes");
    private static final byte[] NOT_TEXT = {(byte) 0xFF, 0};

    @Test
    void appendGivesEveryRecordWithAllItsColumns() {
        KafkaTopic topic = KAFKA.newTopic(2);
        ProducerRecord<byte[], byte[]> first =
                new ProducerRecord<>(topic.name(), 1, 1_700_000_000_123L, bytes("é"), bytes("{\"b\":1.0,\"a\":[]}"));
        first.headers()
                .add("trace", bytes("old"))
                .add("trace", bytes("new"))
                .add("raw", NOT_TEXT)
                .add("none", null);
        topic.send(first);
        String all = BUS.follow("everything", "", "*", topic);
        String raw = BUS.follow("raw", "key_format = 'bytes', value_format = 'text'", "key, value", topic);
        topic.send(at(0, topic.record(1, null, null)));

        assertThat(rows(all))
                .containsExactlyInAnyOrder(
                        "é|{\"a\": [], \"b\": 1.0}|{\"raw\": \"\\\\xff00\", \"none\": null, \"trace\": \"new\"}|1|0|2023-11-14 22:13:20.123+00",
                        "null|null|{}|1|1|1970-01-01 00:00:00+00");
        assertThat(rows(raw)).containsExactlyInAnyOrder("\\xc3a9|{\"b\":1.0,\"a\":[]}", "null|null");
        assertThat(API.sql("TABLE " + all).get("columns").findValuesAsString("type"))
                .containsExactly("text", "jsonb", "jsonb", "integer", "bigint", "timestamp with time zone");
        assertThat(differences(all)).isEmpty();
    }

    @Test
    void upsertEqualsAMapOfTheSameChanges() {
        KafkaTopic topic = KAFKA.newTopic(3);
        Random random = new Random(8);
        Map<String, String> model = new HashMap<>();
        String latest = null;
        try (KafkaProducer<byte[], byte[]> producer = KAFKA.newProducer(Map.of())) {
            for (int round = 0; round < 4; round++) {
                for (int change = 0; change < 500; change++) {
                    String key = "k" + random.nextInt(200);
                    String value = random.nextInt(4) == 0 ? null : Integer.toString(random.nextInt());
                    model.compute(key, (known, old) -> value == null ? null : key + "|" + value);
                    Future<?> unused = producer.send(topic.record(null, key, value));
                }
                producer.flush();
                if (round == 0) {
                    latest = BUS.follow("latest", "envelope = 'upsert'", "key, value", topic);
                }
                assertThat(rows(latest)).containsExactlyInAnyOrderElementsOf(model.values());
            }
        }
        assertThat(differences(latest)).isEmpty();
    }

    @Test
    void jsonKeysAreEqualHoweverTheyAreSpelled() {
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("{\"a\":10,\"b\":[2,-0.5]}", "1");
        topic.send("{ \"b\": [2.0, -50e-2], \"a\": 1e1 }", "2");

        assertThat(rows(BUS.follow("spelled", "envelope = 'upsert', key_format = 'json'", "key, value", topic)))
                .containsExactly("{\"a\": 10, \"b\": [2, -0.5]}|2");
    }

    @Test
    void aKeyThatMovesToANewPartitionKeepsItsLatestValue() {
        KafkaTopic topic = KAFKA.newTopic(2);
        String moved = BUS.follow("moved", "envelope = 'upsert'", "key, value, partition", topic);
        topic.send(at(1, topic.record(1, "down", "1")));
        topic.send(at(2, topic.record(0, "up", "1")));
        topic.send(at(3, topic.record(1, "gone", "1")));
        assertThat(rows(moved)).hasSize(3);
        topic.addPartitions(3);
        topic.send(at(4, topic.record(0, "down", "2")));
        topic.send(at(5, topic.record(2, "up", "2")));
        topic.send(at(6, topic.record(0, "gone", null)));

        assertThat(rows(moved)).containsExactlyInAnyOrder("down|2|0", "up|2|2");
        assertThat(differences(moved)).isEmpty();
    }

    @Test
    void debeziumTakesEventsWithAndWithoutSchemasAndFromTheMiddleOfAHistory() {
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("{\"id\":1}", event("u", "{\"n\":\"first seen as an update\"}", 0));
        topic.send("{\"id\":9}", event("d", "null", 0));
        topic.send(wrapped("{\"id\":2}"), wrapped(event("r", "{\"n\":\"read\"}", 0)));
        topic.send("{\"id\":3}", event("c", "{\"n\":\"created\"}", 0));
        topic.send("{\"id\":4}", event("c", "{\"n\":\"created\"}", 0));
        String table =
                BUS.follow("events", "envelope = 'debezium'", "(key->>'id')::int AS id, value->>'n' AS n", topic);
        assertThat(rows(table))
                .containsExactlyInAnyOrder("1|first seen as an update", "2|read", "3|created", "4|created");

        topic.send(wrapped("{\"id\":1}"), wrapped(event("d", "null", 0)));
        topic.send(wrapped("{\"id\":1}"), null);
        topic.send("{\"id\":2}", event("c", "{\"n\":\"sent twice\"}", 0));
        topic.send("{\"id\":3}", null);
        topic.send(wrapped("{\"id\":4}"), wrapped("null"));
        topic.send(null, event("m", "null", 0));
        assertThat(rows(table)).containsExactly("2|sent twice");
        assertThat(differences(table)).isEmpty();
    }

    @Test
    void debeziumGivesItsRowsInEveryFormat() {
        KafkaTopic topic = KAFKA.newTopic(1);
        String row = "{\"n\": \"two\\nlines\"}";
        topic.send("1", event("c", row, 0));

        Map.of("json", row, "text", row, "bytes", "\\x" + HexFormat.of().formatHex(bytes(row)))
                .forEach((format, expected) -> assertThat(rows(BUS.follow(
                                "as_" + format,
                                "envelope = 'debezium', value_format = '" + format + "'",
                                "value",
                                topic)))
                        .containsExactly(expected));
    }

    @Test
    void aTruncateRemovesTheEarlierRowsOfEveryPartitionEvenWithinAMillisecond() {
        KafkaTopic topic = KAFKA.newTopic(3);
        String table = BUS.follow("emptied", "envelope = 'debezium'", "key", topic);
        BUS.whilePaused(() -> {
            topic.send(at(1, topic.record(0, "1", event("c", "{}", 0))));
            topic.send(at(2, topic.record(2, "2", wrapped(event("c", "{}", 10)))));
            topic.send(at(2, topic.record(1, null, wrapped(event("t", "null", 20)))));
            topic.send(at(2, topic.record(0, "3", wrapped(event("c", "{}", 30)))));
            topic.send(at(3, topic.record(2, "4", event("c", "{}", 0))));
        });

        assertThat(rows(table)).containsExactlyInAnyOrder("3", "4");
        assertThat(differences(table)).isEmpty();
    }

    @Test
    void aMalformedRecordIsARowErrorUntilItsKeyIsMended() {
        KafkaTopic topic = KAFKA.newTopic(1);
        topic.send("a", "{oops");
        String strict = BUS.follow("strict", "envelope = 'upsert'", "key", topic);
        String lenient = BUS.follow("lenient", "envelope = 'upsert', on_error = 'skip'", "key, value", topic);
        topic.send("b", "2");
        assertThat(rowError(strict))
                .endsWith("the record at offset 0 in partition 0 of topic \"" + topic.name() + "\" is malformed: in its"
                        + " value, invalid input syntax for type json: \"{oops\" (upstream key a)");
        assertThat(rows(lenient)).containsExactly("b|2");

        topic.send("a", "1");
        topic.send(new ProducerRecord<>(topic.name(), NOT_TEXT, bytes("3")));
        assertThat(rowError(strict)).contains("offset 3", "in its key, invalid byte sequence", "upstream key \\xff00");
        assertThat(differences(strict)).isEmpty();

        topic.send(new ProducerRecord<>(topic.name(), NOT_TEXT, null));
        topic.send(null, "4");
        assertThat(rowError(strict)).contains("offset 5", "it has no key");

        topic.send(null, null);
        assertThat(rows(strict)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void whatIsNotTextOrNotAnEventIsARowError() {
        KafkaTopic topic = KAFKA.newTopic(1);
        String texts = BUS.follow("texts", "value_format = 'text'", "value", topic);
        String events = BUS.follow("no_events", "envelope = 'debezium'", "value", topic);
        for (String[] malformed : new String[][] {
            {"{\"id\":1}", "not a Debezium change event"},
            {event("u", "null", 0), "\"after\" is not a row"},
            {event("x", "{}", 0), "\"op\" is none of"},
            {"\"\\u0000\"", "unsupported Unicode escape"}
        }) {
            topic.send("1", malformed[0]);
            assertThat(rowError(events)).contains(malformed[1]);
        }
        topic.send("1", null);
        topic.send(null, event("d", "null", 0));
        assertThat(rowError(events)).contains("it has no key");

        topic.send(new ProducerRecord<>(topic.name(), null, NOT_TEXT));
        assertThat(rowError(texts)).contains("invalid byte sequence", "upstream key (0, 6)");
    }

    @Test
    void aTimestampInTheWrongUnitFailsOnlyWhereItIsRead() {
        KafkaTopic topic = KAFKA.newTopic(1, Map.of("message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE)));
        topic.send(at(1_700_000_000_000_000_000L, topic.record(0, "a", "1")));

        assertThat(rows(BUS.follow("timeless", "", "key", topic))).containsExactly("a");
        assertThat(rowError(BUS.follow("timed", "", "timestamp", topic))).contains("1700000000000000000 milliseconds");
    }

    private static String event(String op, String after, long nanos) {
        return "{\"before\":null,\"after\":%s,\"source\":{\"ts_ns\":99},\"op\":\"%s\",\"ts_ms\":0,\"ts_ns\":%d}"
                .formatted(after, op, nanos);
    }

    private static String wrapped(String payload) {
        return "{\"schema\":{\"type\":\"struct\",\"fields\":[]},\"payload\":" + payload + "}";
    }

    private static ProducerRecord<byte[], byte[]> at(long timestamp, ProducerRecord<byte[], byte[]> record) {
        return new ProducerRecord<>(record.topic(), record.partition(), timestamp, record.key(), record.value());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
