package dev.freshet.ingest.kafka.client;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A place in one topic.
 *
 * @param topicId differs between topics that have had the same name
 * @param offsets by partition, the offset of the next record
 */
public record Cursor(String topicId, List<Long> offsets) {
    /** The end of a topic that is gone. No stream reaches it, not even one that has yet to notice. */
    public static final Cursor DELETED = new Cursor("deleted", List.of());

    public Cursor {
        offsets = List.copyOf(offsets);
    }

    /** A partition that was added later is at its start. */
    public long offset(int partition) {
        return partition < offsets.size() ? offsets.get(partition) : 0;
    }

    public boolean hasReached(Cursor goal) {
        return topicId.equals(goal.topicId)
                && IntStream.range(0, goal.offsets.size())
                        .allMatch(partition -> offset(partition) >= goal.offset(partition));
    }

    public long sum() {
        return offsets.stream().mapToLong(Long::longValue).sum();
    }
}
