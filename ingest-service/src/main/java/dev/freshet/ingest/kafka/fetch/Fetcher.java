package dev.freshet.ingest.kafka.fetch;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.kafka.client.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads topics with one consumer. Kafka orders only a partition, but a key moves when partitions are added, and a truncate
 * is written to one partition for all. So what a topic's partitions hold is given out by time.
 */
public final class Fetcher {
    /** Records are handed on in pieces of about this size. */
    public static final long PIECE_BYTES = 2 << 20;

    /** A piece grows by this much at a time, so it ends soon after it is full, and has room for every topic. */
    private static final long TURN_BYTES = 256 << 10;

    /** The partitions share this much memory for records that wait, but each may have the least. */
    private static final long WAITING_BYTES = 4 << 20;

    private static final long LEAST_LANE_BYTES = 128 << 10;

    private static final Comparator<Lane> BY_TIMESTAMP =
            Comparator.comparingLong(lane -> lane.head().timestamp());

    /** A truncate has no key. Where nothing else decides, it is taken to come before the rows, as in a reload. */
    private static final Comparator<Lane> BY_EVENT = BY_TIMESTAMP
            .thenComparingLong(Lane::headMadeAt)
            .thenComparing(lane -> lane.head().key() != null);

    /** Takes a topic's records in their order. */
    public interface Sink {
        void accept(ConsumerRecord<byte[], byte[]> record);
    }

    private record Reading(String topicId, List<Lane> lanes) {}

    private final Consumer<byte[], byte[]> consumer;
    private final Map<String, Reading> topics = new HashMap<>();

    public Fetcher(Consumer<byte[], byte[]> consumer) {
        this.consumer = consumer;
    }

    /** Starts to read a topic without end. */
    public void follow(String topic, Cursor from) {
        topics.put(topic, new Reading(from.topicId(), new ArrayList<>()));
        addLanes(
                topic,
                from.offsets().size(),
                partition -> new Lane(partition, from.offset(partition.partition()), Long.MAX_VALUE));
    }

    /** Starts to read a stretch of a topic. */
    public void read(String topic, Cursor from, Cursor to) {
        topics.put(topic, new Reading(to.topicId(), new ArrayList<>()));
        addLanes(
                topic,
                to.offsets().size(),
                partition -> new Lane(partition, from.offset(partition.partition()), to.offset(partition.partition())));
    }

    /** Reads the partitions that a followed topic has gained, from their start. */
    public void grow(String topic, int partitionCount) {
        if (partitionCount > lanes(topic).size()) {
            addLanes(topic, partitionCount, partition -> new Lane(partition, 0, Long.MAX_VALUE));
        }
    }

    public void forget(String topic) {
        topics.remove(topic);
        assign();
    }

    public Set<String> topics() {
        return Set.copyOf(topics.keySet());
    }

    /** All that lies before it has been taken. */
    public Cursor cursor(String topic) {
        return new Cursor(
                requireNonNull(topics.get(topic)).topicId(),
                lanes(topic).stream().map(Lane::offset).toList());
    }

    public Map<String, Cursor> cursors() {
        return topics.keySet().stream().collect(Collectors.toMap(Function.identity(), this::cursor));
    }

    /**
     * Takes in all that has arrived for the partitions that have room, since the consumer knows a partition's lag only once
     * it has come to that partition. Returns whether any record came.
     *
     * @throws org.apache.kafka.clients.consumer.OffsetOutOfRangeException if a partition lacks the offset that is next
     */
    public boolean poll(Duration timeout) {
        List<Lane> lanes = allLanes().toList();
        long room = Math.max(LEAST_LANE_BYTES, WAITING_BYTES / lanes.size());
        Map<Boolean, List<TopicPartition>> wanting = lanes.stream()
                .collect(Collectors.partitioningBy(
                        lane -> lane.wantsMore(room), Collectors.mapping(Lane::partition, Collectors.toList())));
        consumer.pause(wanting.get(false));
        consumer.resume(wanting.get(true));
        boolean any = false;
        for (ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
                !records.isEmpty();
                records = consumer.poll(Duration.ZERO)) {
            any = true;
            for (TopicPartition partition : records.partitions()) {
                Lane lane = lanes(partition.topic()).get(partition.partition());
                records.records(partition).forEach(lane::add);
                if (!lane.wantsMore(room)) {
                    consumer.pause(List.of(partition));
                }
            }
        }
        lanes.forEach(
                lane -> lane.fetchedTo(consumer.position(lane.partition()), consumer.currentLag(lane.partition())));
        return any;
    }

    /**
     * Gives out a turn's worth of a topic's records, or fewer if one is needed that has not arrived. Returns about how many
     * bytes they had.
     *
     * @param events whether they are Debezium's, which tell their order more finely
     */
    public long take(String topic, boolean events, Sink sink) {
        if (lanes(topic).stream().anyMatch(Lane::isAwaited)) {
            return 0;
        }
        Queue<Lane> heads = new PriorityQueue<>(events ? BY_EVENT : BY_TIMESTAMP);
        lanes(topic).stream().filter(Lane::hasRecords).forEach(heads::add);
        long bytes = 0;
        while (!heads.isEmpty() && bytes < TURN_BYTES) {
            Lane lane = heads.remove();
            ConsumerRecord<byte[], byte[]> record = lane.take();
            sink.accept(record);
            bytes += Lane.sizeOf(record);
            if (lane.hasRecords()) {
                heads.add(lane);
            } else if (lane.isAwaited()) {
                break;
            }
        }
        return bytes;
    }

    /** Whether {@link #take} has something to give without another fetch. */
    public boolean isReady() {
        return topics.values().stream()
                .map(Reading::lanes)
                .anyMatch(lanes -> lanes.stream().anyMatch(Lane::hasRecords)
                        && lanes.stream().noneMatch(Lane::isAwaited));
    }

    private void addLanes(String topic, int partitionCount, Function<TopicPartition, Lane> maker) {
        List<Lane> added = IntStream.range(lanes(topic).size(), partitionCount)
                .mapToObj(partition -> maker.apply(new TopicPartition(topic, partition)))
                .toList();
        lanes(topic).addAll(added);
        assign();
        added.forEach(lane -> consumer.seek(lane.partition(), lane.offset()));
    }

    private void assign() {
        consumer.assign(allLanes().map(Lane::partition).toList());
    }

    private List<Lane> lanes(String topic) {
        return requireNonNull(topics.get(topic)).lanes();
    }

    private Stream<Lane> allLanes() {
        return topics.values().stream().flatMap(reading -> reading.lanes().stream());
    }
}
