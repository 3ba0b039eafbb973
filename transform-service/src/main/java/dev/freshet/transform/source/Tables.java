package dev.freshet.transform.source;

import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogEntry;
import dev.freshet.store.timeline.Cursor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A source's started tables, at one entry of its change log. One thread at a time changes it. */
final class Tables {
    /** A backlog is committed at the first boundary after this many bytes of operations. */
    private static final long STEP_BYTES = 8 << 20;

    /** The source's other tables wait for this much merging. */
    private static final long IDLE_BUDGET_ROWS = 100_000;

    private final Map<Long, Table> byMirror = new HashMap<>();
    private final Set<Table> changed = new HashSet<>();
    private final Draft draft;
    private final SourceMeters meters;
    private volatile long sequence;
    private long position;
    private long uncommittedBytes;

    Tables(Cursor cursor, Draft draft, SourceMeters meters) {
        this.draft = draft;
        this.meters = meters;
        sequence = cursor.sequence();
        position = cursor.position();
    }

    /** The last entry applied. Any thread may ask. */
    long sequence() {
        return sequence;
    }

    /** The upstream position of the last boundary. */
    long position() {
        return position;
    }

    Map<Long, Table> byMirror() {
        return byMirror;
    }

    /** Applies the next entry. True if the draft now reaches it, as it does at the boundary {@code last}. */
    boolean apply(LogEntry entry, long last) {
        entry.operations().forEach((mirrorId, operations) -> {
            // A mirror that has not started reads these from the log again, once it has its snapshot.
            Table table = byMirror.get(mirrorId);
            if (table != null) {
                table.apply(operations);
                changed.add(table);
                uncommittedBytes += operations.retainedBytes();
                meters.applied(operations.size());
            }
        });
        sequence = entry.sequence();
        Boundary boundary = entry.boundary();
        if (boundary == null) {
            return false;
        }
        position = boundary.position();
        if (!changed.isEmpty()) {
            draft.committedUpstream(boundary.upstreamTime());
        }
        if (entry.sequence() != last && uncommittedBytes < STEP_BYTES) {
            return false;
        }
        changed.forEach(table -> table.seal(draft));
        changed.clear();
        uncommittedBytes = 0;
        return true;
    }

    /** Spends a little time on the tables that have stopped changing, and stops at the first that needs more. */
    void compact() {
        for (Table table : byMirror.values()) {
            if (table.compact(IDLE_BUDGET_ROWS)) {
                return;
            }
        }
    }

    long retainedBytes() {
        return byMirror.values().stream()
                .mapToLong(table -> table.rows().trace().retainedBytes())
                .sum();
    }
}
