package dev.freshet.ingest.kafka;

import dev.freshet.ingest.kafka.client.Cursor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/**
 * The time up to which a stream has everything. A record's timestamp is whatever its producer says, so it cannot tell.
 * Instead, the topics' ends are noted now and then, and the stream is as fresh as the last note that it has passed.
 */
final class Freshness {
    private static final int MOST_NOTES = 64;

    private record Note(long time, Map<String, Cursor> ends) {}

    private final Deque<Note> notes = new ArrayDeque<>();
    private long time;

    /** Times are in microseconds since 1970. */
    Freshness(long time) {
        this.time = time;
    }

    static long now() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** @param askedAt a time before the ends were asked for */
    void note(long askedAt, Map<String, Cursor> ends) {
        if (notes.size() == MOST_NOTES) {
            notes.removeLast();
        }
        notes.add(new Note(askedAt, ends));
    }

    long at(ResumeState state) {
        if (state.halts().isEmpty()) {
            while (!notes.isEmpty() && state.hasReached(notes.getFirst().ends())) {
                time = Math.max(time, notes.removeFirst().time());
            }
        }
        return time;
    }

    /** Drops the notes, of which some may be of a topic that no stream will ever pass. */
    void forgetNotes() {
        notes.clear();
    }
}
