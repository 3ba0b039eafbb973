package dev.freshet.query.feed;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A broadcast's last few updates.
 *
 * <p>Invariant: they are all that there are in {@code (floor, through]}, in order of time.
 *
 * @param failure why nothing follows {@code through}
 */
record Backlog(
        long floor,
        List<Update> updates,
        long through,
        @Nullable Throwable failure) {
    private static final int MAX_UPDATES = 256;
    private static final long MAX_AGE_MICROS = 10_000_000;

    /** Some updates, which are all that there are up to {@code through}. */
    record Page(List<Update> updates, long through) {}

    /** Whether one who has everything up to a position can go on from here, and stop at {@code until}. */
    boolean serves(long position, long until) {
        for (Update update : later(position)) {
            if (update.skips(position) || update.skips(until)) {
                return false;
            }
        }
        return floor <= position && (failure == null || position <= through);
    }

    /** About one piece's worth of the updates in {@code (position, until]}, for a position that it serves. */
    Page after(long position, long until) {
        List<Update> taken = new ArrayList<>();
        long bytes = 0;
        for (Update update : later(position)) {
            if (update.time() > until || bytes >= Playback.PIECE_BYTES) {
                return new Page(taken, Math.min(until, update.after()));
            }
            taken.add(update);
            bytes += update.retainedBytes();
        }
        return new Page(taken, Math.max(position, Math.min(until, through)));
    }

    private List<Update> later(long position) {
        int from = updates.size();
        while (from > 0 && updates.get(from - 1).time() > position) {
            from--;
        }
        return updates.subList(from, updates.size());
    }

    /**
     * With later updates, and without those that are old or beyond {@code maxBytes}. The newest stays whatever its size, for
     * long enough to be taken.
     */
    Backlog plus(List<Update> later, long newThrough, @Nullable Throwable newFailure, long maxBytes) {
        List<Update> all = new ArrayList<>(updates);
        all.addAll(later);
        int first = all.size();
        for (long bytes = 0; first > 0 && all.size() - first < Math.max(MAX_UPDATES, later.size()); first--) {
            Update oldest = all.get(first - 1);
            bytes += oldest.retainedBytes();
            if ((bytes > maxBytes && first < all.size()) || oldest.time() < through - MAX_AGE_MICROS) {
                break;
            }
        }
        return new Backlog(
                first == 0 ? floor : all.get(first - 1).time(),
                List.copyOf(all.subList(first, all.size())),
                newThrough,
                newFailure);
    }
}
