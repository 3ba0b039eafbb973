package dev.freshet.query.replica;

import dev.freshet.columns.sort.Delta;
import dev.freshet.dataflow.run.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The last few versions of a relation.
 *
 * <p>Invariant: there is at least one, and those after the first are all the changes from its time to {@code through}.
 */
record Window(List<Version> versions, long through) {
    /** Old versions keep merged-away runs alive, so there are only enough for a view that is a moment behind. */
    private static final int MAX_VERSIONS = 64;

    private static final long MAX_CHANGE_BYTES = 128L << 20;

    /** A window that knows nothing of how its contents came about. */
    static Window of(long time, Contents contents, long through) {
        Delta none = Delta.empty(contents.arrangements().get(0).order());
        return new Window(List.of(new Version(time, none, contents)), through);
    }

    Version newest() {
        return versions.get(versions.size() - 1);
    }

    boolean reachesBackTo(long time) {
        return versions.get(0).time() <= time;
    }

    Optional<Contents> at(long time) {
        for (int index = versions.size() - 1; index >= 0; index--) {
            if (versions.get(index).time() <= time) {
                return Optional.of(versions.get(index).contents());
            }
        }
        return Optional.empty();
    }

    /** The versions in {@code (after, until]}, for a window that reaches back to {@code after}. */
    List<Version> between(long after, long until) {
        return versions.stream()
                .filter(version -> version.time() > after && version.time() <= until)
                .toList();
    }

    Window plus(List<Version> later, long newThrough) {
        List<Version> all = new ArrayList<>(versions);
        all.addAll(later);
        int first = all.size() - 1;
        long bytes = 0;
        while (first > 0 && all.size() - first < MAX_VERSIONS && bytes < MAX_CHANGE_BYTES) {
            bytes += all.get(first--).change().rows().retainedBytes();
        }
        return new Window(List.copyOf(all.subList(first, all.size())), newThrough);
    }

    /** The same rows as the newest version, arranged anew. */
    Window withNewest(Contents contents) {
        List<Version> all = new ArrayList<>(versions);
        all.set(all.size() - 1, new Version(newest().time(), newest().change(), contents));
        return new Window(List.copyOf(all), through);
    }
}
