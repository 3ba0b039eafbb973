package dev.freshet.query.feed;

import java.util.ArrayList;
import java.util.List;

/**
 * What a feed says of one time. Any number of subscribers can play it, each at its own pace.
 *
 * @param after the time whose rows it changes: the one before, unless it stands for times that cannot be read
 * @param meaning what the name means then
 * @param parts its lines, of which the last is the time's progress line
 * @param encoded whether the parts are bytes already. If not, playing them is a computation.
 * @param retainedBytes roughly the heap that it keeps alive
 */
record Update(
        long after, long time, Meaning meaning, List<Iterable<byte[]>> parts, boolean encoded, long retainedBytes) {
    boolean skips(long other) {
        return after < other && other < time;
    }

    /** The same, for a client that has the rows of an earlier time. */
    Update from(long earlier) {
        return new Update(earlier, time, meaning, parts, encoded, retainedBytes);
    }

    /** The same as bytes, or this if they would be more than {@code limit}. */
    Update encodedWithin(long limit) {
        if (retainedBytes > limit) {
            return this;
        }
        List<byte[]> pieces = new ArrayList<>();
        long bytes = 0;
        for (Playback playback = new Playback(List.of(this)); !playback.isOver(); ) {
            byte[] piece = playback.next().joined();
            pieces.add(piece);
            bytes += piece.length;
            if (bytes > limit) {
                return this;
            }
        }
        return new Update(after, time, meaning, List.of(pieces), true, bytes);
    }
}
