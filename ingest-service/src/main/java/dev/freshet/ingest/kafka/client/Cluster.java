package dev.freshet.ingest.kafka.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Questions to a cluster. Each blocks, and none changes anything there. */
public final class Cluster {
    private static final Duration COMMIT_PAUSE = Duration.ofMillis(5);
    private static final Duration ABSENCE_PAUSE = Duration.ofMillis(150);
    private static final int ABSENCE_CHECKS = 3;

    private final Admin admin;

    Cluster(Admin admin) {
        this.admin = admin;
    }

    public String id() {
        return Objects.toString(answer(admin.describeCluster().clusterId()), "");
    }

    /** Without Kafka's internal topics. */
    public Set<String> topicNames() {
        return answer(admin.listTopics().names());
    }

    /** Those of the topics that exist, by name. */
    public Map<String, Topic> topics(Collection<String> names) {
        Map<String, Topic> topics = new HashMap<>();
        admin.describeTopics(Set.copyOf(names)).topicNameValues().forEach((name, future) -> {
            try {
                TopicDescription topic = answer(future);
                topics.put(
                        name,
                        new Topic(
                                name,
                                String.valueOf(topic.topicId()),
                                topic.partitions().size()));
            } catch (UnknownTopicOrPartitionException | InvalidTopicException absent) {
                // It is left out.
            } catch (TopicAuthorizationException unnamed) {
                throw new TopicAuthorizationException(Set.of(name));
            }
        });
        return topics;
    }

    /** As {@link #topics}, for when absence has consequences: the broker that answers may not have heard of a new topic. */
    public Map<String, Topic> expectedTopics(Collection<String> names) {
        Map<String, Topic> topics = topics(names);
        for (int check = 1; check < ABSENCE_CHECKS && !topics.keySet().containsAll(names); check++) {
            pause(ABSENCE_PAUSE);
            topics = topics(names);
        }
        return topics;
    }

    /** Those of some existing topics that this user may see but not read. */
    public Set<String> forbidden(Collection<String> names) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return answer(admin.describeTopics(Set.copyOf(names), options).allTopicNames()).values().stream()
                .filter(topic -> topic.authorizedOperations() != null
                        && !topic.authorizedOperations().contains(AclOperation.READ))
                .map(TopicDescription::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Where the oldest records are that retention has left. */
    public Cursor start(Topic topic) {
        return requireNonNull(offsets(List.of(topic), OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED)
                .get(topic.name()));
    }

    public Cursor end(Topic topic) {
        return requireNonNull(ends(List.of(topic)).get(topic.name()));
    }

    /** How far each topic can be read now: in each partition, up to the first record of a transaction that is open. */
    public Map<String, Cursor> ends(Collection<Topic> topics) {
        return offsets(topics, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /**
     * As {@link #ends}, and past each transaction whose producer has been told of its commit. The partitions are told a
     * moment later.
     */
    public Map<String, Cursor> committedEnds(Collection<Topic> topics) {
        Map<String, Cursor> written = offsets(topics, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        Map<String, Cursor> stable = ends(topics);
        if (written.entrySet().stream()
                .allMatch(end -> requireNonNull(stable.get(end.getKey())).hasReached(end.getValue()))) {
            return stable;
        }
        long deadline = System.nanoTime() + ClientSettings.PATIENCE.toNanos();
        for (Set<String> waiting = committing(); !waiting.isEmpty(); waiting.retainAll(committing())) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("a transaction does not finish its commit");
            }
            pause(COMMIT_PAUSE);
        }
        return ends(topics);
    }

    void close() {
        admin.close(Duration.ZERO);
    }

    /** The cluster lists only the transactions that this user may describe. */
    private Set<String> committing() {
        ListTransactionsOptions options =
                new ListTransactionsOptions().filterStates(List.of(TransactionState.PREPARE_COMMIT));
        try {
            return answer(admin.listTransactions(options).all()).stream()
                    .map(TransactionListing::transactionalId)
                    .collect(Collectors.toCollection(HashSet::new));
        } catch (UnsupportedVersionException oldBroker) {
            return new HashSet<>();
        }
    }

    private Map<String, Cursor> offsets(Collection<Topic> topics, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        topics.forEach(topic -> topic.partitions().forEach(partition -> asked.put(partition, which)));
        Map<TopicPartition, ListOffsetsResultInfo> found = asked.isEmpty()
                ? Map.of()
                : answer(admin.listOffsets(asked, new ListOffsetsOptions(isolation))
                        .all());
        Map<String, Cursor> cursors = new HashMap<>();
        for (Topic topic : topics) {
            List<Long> offsets = topic.partitions().stream()
                    .map(partition -> requireNonNull(found.get(partition)).offset())
                    .toList();
            cursors.put(topic.name(), new Cursor(topic.id(), offsets));
        }
        return cursors;
    }

    private static <T> T answer(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
