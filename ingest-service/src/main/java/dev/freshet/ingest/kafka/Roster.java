package dev.freshet.ingest.kafka;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.kafka.ResumeState.Halt;
import dev.freshet.ingest.kafka.client.Topic;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each of a stream's mirrors stands: it is read, halted, or has failed before its first record. One thread uses it. */
final class Roster {
    private final Map<Long, Mirror> reading = new TreeMap<>();
    private final Map<Long, Halt> halts = new TreeMap<>();
    private final Map<Long, FreshetException> failures = new HashMap<>();

    /** Takes up those of the mirrors that an earlier session knew. */
    Roster(ResumeState stored, List<Mirror> mirrors) {
        halts.putAll(stored.halts());
        mirrors.stream()
                .filter(mirror -> stored.mirrors().contains(mirror.id()))
                .forEach(mirror -> reading.put(mirror.id(), mirror));
        keepOnly(mirrors);
    }

    /** Forgets all other mirrors, and returns those of these that are new. */
    List<Mirror> keepOnly(List<Mirror> mirrors) {
        Set<Long> ids = mirrors.stream().map(Mirror::id).collect(Collectors.toSet());
        Stream.of(reading, halts, failures).forEach(known -> known.keySet().retainAll(ids));
        return mirrors.stream()
                .filter(mirror ->
                        Stream.of(reading, halts, failures).noneMatch(known -> known.containsKey(mirror.id())))
                .toList();
    }

    /** Reads for a new mirror, if its topic is the one that it was made for. If not, it has no rows to lose by a resync. */
    void admit(Mirror mirror, @Nullable Topic today) {
        String loss = lossOf(mirror.table().name(), mirror.table().origin(), today);
        if (loss == null) {
            reading.put(mirror.id(), mirror);
        } else {
            failures.put(mirror.id(), new FreshetException(ErrorCode.UPSTREAM_CHANGED, loss));
        }
    }

    void halt(String topic, String reason) {
        for (Mirror mirror : of(topic)) {
            reading.remove(mirror.id());
            halts.put(mirror.id(), new Halt(topic, reason));
        }
    }

    /** Makes these mirrors new again if they are halted. */
    void pardon(Set<Long> mirrorIds) {
        halts.keySet().removeAll(mirrorIds);
    }

    /** The mirrors that are read from a topic. */
    List<Mirror> of(String topic) {
        return reading.values().stream()
                .filter(mirror -> mirror.table().name().equals(topic))
                .toList();
    }

    Set<String> topics() {
        return reading.values().stream().map(mirror -> mirror.table().name()).collect(Collectors.toSet());
    }

    List<Long> readIds() {
        return List.copyOf(reading.keySet());
    }

    Map<Long, Halt> halts() {
        return new TreeMap<>(halts);
    }

    /** A halted mirror counts as followed: it is right up to where it stopped. */
    Verdict verdict(ResumeState state) {
        Set<Long> followed = new HashSet<>(reading.keySet());
        followed.addAll(halts.keySet());
        return new Verdict(followed, Map.copyOf(failures), Map.of(), state.format());
    }

    /** What has become of the topic that had an id, or null if it is still there. */
    static @Nullable String lossOf(String name, String id, @Nullable Topic today) {
        if (today != null && today.id().equals(id)) {
            return null;
        }
        return "topic \"" + name + "\" was deleted" + (today == null ? "" : " and made again");
    }
}
