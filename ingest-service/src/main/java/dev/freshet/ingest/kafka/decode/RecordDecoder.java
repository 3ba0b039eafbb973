package dev.freshet.ingest.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.IsoWriter;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.store.source.Operations;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Turns one mirror's records into a batch of {@link Operations} at one position. A record always gives the same row. */
public final class RecordDecoder {
    /** The last millisecond of the year 9999. */
    private static final long LAST_TIMESTAMP = 253_402_300_799_999L;

    private final Decoding decoding;
    private final boolean keyed;
    private final long position;
    private final BatchBuilder rows = new BatchBuilder(Operations.types(TopicTables.WIDTH), 16);

    public RecordDecoder(Mirror mirror, long position) {
        this.decoding = Objects.requireNonNull(mirror.table().decoding());
        this.keyed = decoding.envelope() != Decoding.Envelope.APPEND;
        this.position = position;
    }

    /** Whether a mirror's records are {@link ChangeEvents}. */
    public static boolean readsEvents(Mirror mirror) {
        return Objects.requireNonNull(mirror.table().decoding()).envelope() == Decoding.Envelope.DEBEZIUM;
    }

    public void add(ConsumerRecord<byte[], byte[]> record) {
        byte[] key;
        String keyFault;
        try {
            key = key(record.key());
            keyFault = keyed && key == null ? "it has no key" : null;
        } catch (FreshetException malformed) {
            // It still tells its records from all others, so that a tombstone can take the error back.
            key = unreadable(Texts.hex(record.key()));
            keyFault = "in its key, " + malformed.detail();
        }
        Effect effect;
        try {
            effect = effect(record.value());
        } catch (FreshetException malformed) {
            put(record, key, fault(record, "in its value, " + malformed.detail()));
            return;
        }
        switch (effect.action()) {
            case PUT, DELETE -> {
                if (keyFault != null) {
                    put(record, key, fault(record, keyFault));
                } else if (effect.action() == Effect.Action.PUT) {
                    put(record, key, effect.value());
                } else {
                    addKeyOnly(Operations.REMOVE, key);
                }
            }
            case TOMBSTONE -> addKeyOnly(Operations.REMOVE, key);
            case TRUNCATE -> addKeyOnly(Operations.TRUNCATE, null);
            case NONE -> {}
        }
    }

    public boolean isEmpty() {
        return rows.size() == 0;
    }

    /** The decoder is not used after this. */
    public Batch build() {
        return rows.build();
    }

    private byte @Nullable [] key(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        if (!keyed || decoding.key() != Decoding.Format.JSON) {
            return Texts.of(decoding.key(), bytes);
        }
        Jsonb json = Texts.parse(bytes);
        Jsonb key = decoding.envelope() == Decoding.Envelope.DEBEZIUM ? ChangeEvents.unwrap(json) : json;
        return key instanceof Jsonb.JsonNull ? null : Texts.of(Texts.canonical(key));
    }

    private Effect effect(byte @Nullable [] value) {
        if (value == null) {
            return keyed ? Effect.TOMBSTONE : Effect.put(null);
        }
        return decoding.envelope() == Decoding.Envelope.DEBEZIUM
                ? ChangeEvents.read(value, decoding.value())
                : Effect.put(Texts.of(decoding.value(), value));
    }

    private void put(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] key, byte @Nullable [] value) {
        append(TopicTables.KEY, key);
        append(TopicTables.VALUE, value);
        append(TopicTables.HEADERS, Texts.of(record.headers()));
        column(TopicTables.PARTITION).appendString(Integer.toString(record.partition()));
        column(TopicTables.OFFSET).appendString(Long.toString(record.offset()));
        appendTimestamp(record.timestamp());
        endRow(keyed ? Operations.PUT : Operations.INSERT);
    }

    private void addKeyOnly(long operation, byte @Nullable [] key) {
        for (int column = 0; column < TopicTables.WIDTH; column++) {
            append(column, column == TopicTables.KEY ? key : null);
        }
        endRow(operation);
    }

    private void appendTimestamp(long millis) {
        BytesColumn.Builder out = column(TopicTables.TIMESTAMP);
        if (millis < 0) {
            out.appendNull();
        } else if (millis > LAST_TIMESTAMP) {
            // A producer has used another unit. This fails only the subsources that read the column.
            out.appendString(millis + " milliseconds");
        } else {
            IsoWriter.timestamp(DateTimes.fromUnixMicros(millis * 1000), ' ', "+00", out);
            out.endValue();
        }
    }

    private void append(int column, byte @Nullable [] text) {
        if (text == null) {
            column(column).appendNull();
        } else {
            column(column).appendBytes(text, 0, text.length);
        }
    }

    private void endRow(long operation) {
        ((LongColumn.Builder) rows.column(TopicTables.WIDTH)).appendLong(0);
        ((LongColumn.Builder) rows.column(TopicTables.WIDTH + 1)).appendLong(operation);
        ((LongColumn.Builder) rows.column(TopicTables.WIDTH + 2)).appendLong(position);
        rows.endRow(1);
    }

    private BytesColumn.Builder column(int index) {
        return (BytesColumn.Builder) rows.column(index);
    }

    private static byte[] fault(ConsumerRecord<byte[], byte[]> record, String why) {
        return unreadable("the record at offset " + record.offset() + " in partition " + record.partition()
                + " of topic \"" + record.topic() + "\" is malformed: " + why);
    }

    private static byte[] unreadable(String text) {
        byte[] marked = (' ' + text).getBytes(UTF_8);
        marked[0] = Operations.UNREADABLE;
        return marked;
    }
}
