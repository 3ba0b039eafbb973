package dev.freshet.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.kafka.client.Cluster;
import dev.freshet.ingest.kafka.client.Cursor;
import dev.freshet.ingest.kafka.client.Topic;
import dev.freshet.ingest.kafka.decode.RecordDecoder;
import dev.freshet.ingest.kafka.fetch.Fetcher;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The change stream of a source's topics, cut into stretches as they are asked for. One thread uses it, and blocks. */
final class TopicStream {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(50);

    /** How often the topics are looked at, for new partitions and for their ends. */
    private static final Duration SURVEY_INTERVAL = Duration.ofSeconds(1);

    /** Changes that end on a boundary, and what holds there. */
    record Stretch(Map<Long, Batch> operations, Boundary boundary, ResumeState state, Verdict verdict) {}

    private final Cluster cluster;
    private final Fetcher fetcher;
    private final Requests requests;
    private final String clusterId;
    private final Roster roster;
    private final Freshness freshness;
    private final Map<Long, RecordDecoder> decoders = new HashMap<>();
    private ResumeState state;
    private long position;
    private long surveyedAtNanos;

    TopicStream(Cluster cluster, Fetcher fetcher, Requests requests, LogWriter.@Nullable Resume resume) {
        this.cluster = cluster;
        this.fetcher = fetcher;
        this.requests = requests;
        clusterId = cluster.id();
        state = resume == null ? ResumeState.NONE : ResumeState.parse(resume.state());
        position = resume == null ? 0 : resume.boundary().position();
        freshness = new Freshness(
                resume == null ? Freshness.now() : resume.boundary().upstreamTime());
        roster = new Roster(state, requests.mirrors());
        if (!roster.topics().isEmpty() && !clusterId.equals(state.clusterId())) {
            // No mirror is halted for this, so that a wrong address can be put right.
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CHANGED,
                            "the address leads to Kafka cluster " + clusterId + ", but the source has read "
                                    + state.clusterId())
                    .withHint("Correct the address, or start anew from this cluster with ALTER SOURCE ... RESYNC.");
        }
        roster.topics()
                .forEach(topic ->
                        fetcher.follow(topic, requireNonNull(state.cursors().get(topic))));
    }

    /** Waits until the stream has moved, or a boundary is requested. */
    Stretch next() {
        while (true) {
            boolean requested = requests.takeBoundary(fetcher.topics().isEmpty() ? SURVEY_INTERVAL : Duration.ZERO);
            Map<TopicPartition, Long> refused = gather(requested ? Duration.ZERO : POLL_TIMEOUT);
            boolean due = requested || System.nanoTime() - surveyedAtNanos > SURVEY_INTERVAL.toNanos();
            if (due || !refused.isEmpty() || !fetcher.cursors().equals(state.cursors())) {
                Map<String, Topic> topics = checkTopics(refused);
                if (due) {
                    survey(topics);
                }
                ResumeState reached = new ResumeState(clusterId, fetcher.cursors(), roster.readIds(), roster.halts());
                if (requested || !reached.equals(state)) {
                    return cut(reached);
                }
            }
        }
    }

    /** Decodes what has arrived, up to a piece. Returns the offsets that the cluster was found not to have. */
    private Map<TopicPartition, Long> gather(Duration timeout) {
        if (fetcher.topics().isEmpty()) {
            return Map.of();
        }
        try {
            fetcher.poll(fetcher.isReady() ? Duration.ZERO : timeout);
            long bytes = 0;
            do {
                bytes += fetcher.topics().stream().mapToLong(this::decode).sum();
            } while (bytes < Fetcher.PIECE_BYTES && (fetcher.isReady() || fetcher.poll(Duration.ZERO)));
            return Map.of();
        } catch (OffsetOutOfRangeException e) {
            return e.offsetOutOfRangePartitions();
        }
    }

    private long decode(String topic) {
        List<Mirror> mirrors = roster.of(topic);
        List<RecordDecoder> targets = mirrors.stream()
                .map(mirror -> decoders.computeIfAbsent(mirror.id(), id -> new RecordDecoder(mirror, position)))
                .toList();
        boolean events = mirrors.stream().anyMatch(RecordDecoder::readsEvents);
        return targets.size() * fetcher.take(topic, events, record -> targets.forEach(target -> target.add(record)));
    }

    /**
     * Halts the topics that cannot go on, and returns the others. It comes after the records are fetched and before they
     * are stored, because a consumer passes from a topic to its namesake without a word.
     */
    private Map<String, Topic> checkTopics(Map<TopicPartition, Long> refused) {
        Map<String, Topic> topics = new HashMap<>(cluster.expectedTopics(fetcher.topics()));
        for (String name : fetcher.topics()) {
            Topic topic = topics.get(name);
            String loss = Roster.lossOf(name, fetcher.cursor(name).topicId(), topic);
            if (loss == null) {
                fetcher.grow(name, requireNonNull(topic).partitionCount());
                loss = lossOfOffsets(topic, refused);
            }
            if (loss != null) {
                roster.of(name).forEach(mirror -> decoders.remove(mirror.id()));
                roster.halt(name, loss);
                fetcher.forget(name);
                freshness.forgetNotes();
                topics.remove(name);
            }
        }
        return topics;
    }

    private @Nullable String lossOfOffsets(Topic topic, Map<TopicPartition, Long> refused) {
        for (Map.Entry<TopicPartition, Long> entry : refused.entrySet()) {
            if (entry.getKey().topic().equals(topic.name())) {
                int partition = entry.getKey().partition();
                long start = cluster.start(topic).offset(partition);
                String subject = "partition " + partition + " of topic \"" + topic.name() + "\"";
                return start > entry.getValue()
                        ? subject + " lost offsets " + entry.getValue() + " to " + (start - 1)
                                + " before they were read, as by retention"
                        : subject + " was cut back to before offset " + entry.getValue()
                                + ", as by an unclean leader election or a restore";
            }
        }
        return null;
    }

    /** Brings the roster up to date, joins each new topic at its end, and notes the ends of all. */
    private void survey(Map<String, Topic> known) {
        surveyedAtNanos = System.nanoTime();
        long now = Freshness.now();
        roster.pardon(requests.awaitingSnapshots());
        List<Mirror> added = roster.keepOnly(requests.mirrors());
        Map<String, Topic> topics = new HashMap<>(cluster.expectedTopics(
                added.stream().map(mirror -> mirror.table().name()).toList()));
        topics.putAll(known);
        added.forEach(mirror -> roster.admit(mirror, topics.get(mirror.table().name())));
        topics.keySet().retainAll(roster.topics());
        fetcher.topics().stream().filter(name -> !topics.containsKey(name)).forEach(fetcher::forget);
        if (topics.isEmpty()) {
            // Nothing else would find that the cluster is away.
            cluster.id();
        }
        Map<String, Cursor> ends = cluster.ends(topics.values());
        ends.keySet().stream()
                .filter(name -> !known.containsKey(name))
                .forEach(name -> fetcher.follow(name, requireNonNull(ends.get(name))));
        freshness.note(now, ends);
    }

    private Stretch cut(ResumeState reached) {
        Map<Long, Batch> operations = new HashMap<>();
        decoders.forEach((mirrorId, decoder) -> {
            if (!decoder.isEmpty()) {
                operations.put(mirrorId, decoder.build());
            }
        });
        decoders.clear();
        state = reached;
        return new Stretch(
                operations, new Boundary(++position, freshness.at(reached)), reached, roster.verdict(reached));
    }
}
