package dev.freshet.ingest.kafka.fetch;

import dev.freshet.ingest.kafka.decode.ChangeEvents;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The records of one partition that have been fetched, and wait for their turn. */
final class Lane {
    private static final int OVERHEAD_BYTES = 100;

    private final TopicPartition partition;
    private final long limit;
    private final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();
    private long bytes;
    private long fetched;
    private boolean behind = true;
    private @Nullable Long headMadeAt;

    /** @param limit the first offset that is not wanted */
    Lane(TopicPartition partition, long from, long limit) {
        this.partition = partition;
        this.fetched = from;
        this.limit = limit;
    }

    TopicPartition partition() {
        return partition;
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
        fetched = record.offset() + 1;
        if (record.offset() < limit) {
            records.add(record);
            bytes += sizeOf(record);
        }
    }

    /**
     * Takes the consumer's position, which also passes what holds no record: the ends of transactions, aborted ones, and
     * what compaction has removed.
     *
     * @param lag how far the partition is known to go on
     */
    void fetchedTo(long position, OptionalLong lag) {
        fetched = position;
        behind = limit != Long.MAX_VALUE || lag.orElse(1) > 0;
    }

    /** Everything before this offset has been taken. */
    long offset() {
        return records.isEmpty() ? Math.min(fetched, limit) : records.getFirst().offset();
    }

    boolean wantsMore(long roomBytes) {
        return fetched < limit && bytes < roomBytes;
    }

    boolean hasRecords() {
        return !records.isEmpty();
    }

    /** Whether the next record exists but has not arrived, so that nobody knows its time. */
    boolean isAwaited() {
        return records.isEmpty() && behind && fetched < limit;
    }

    ConsumerRecord<byte[], byte[]> head() {
        return records.getFirst();
    }

    long headMadeAt() {
        if (headMadeAt == null) {
            headMadeAt = ChangeEvents.madeAt(head().value());
        }
        return headMadeAt;
    }

    ConsumerRecord<byte[], byte[]> take() {
        ConsumerRecord<byte[], byte[]> record = records.removeFirst();
        bytes -= sizeOf(record);
        headMadeAt = null;
        return record;
    }

    /** About how much memory a record takes. */
    static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
        long size = (long) OVERHEAD_BYTES + record.serializedKeySize() + record.serializedValueSize();
        for (Header header : record.headers()) {
            size += OVERHEAD_BYTES + header.key().length() + (header.value() == null ? 0 : header.value().length);
        }
        return size;
    }
}
