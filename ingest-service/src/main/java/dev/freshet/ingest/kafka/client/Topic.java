package dev.freshet.ingest.kafka.client;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** A topic as its cluster describes it. */
public record Topic(String name, String id, int partitionCount) {
    List<TopicPartition> partitions() {
        return IntStream.range(0, partitionCount)
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }
}
