package dev.freshet.query.feed;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Some updates as pieces of whole lines and of bounded size. One thread at a time uses it. */
final class Playback {
    static final int PIECE_BYTES = 64 << 10;

    /** Bytes, and the last update whose progress line is among them. */
    record Piece(List<byte[]> chunks, @Nullable Update completes) {
        byte[] joined() {
            ByteBuffer joined = ByteBuffer.allocate(
                    chunks.stream().mapToInt(chunk -> chunk.length).sum());
            chunks.forEach(joined::put);
            return joined.array();
        }
    }

    private record Part(Iterable<byte[]> chunks, @Nullable Update completes) {}

    private final Queue<Part> parts = new ArrayDeque<>();
    private final boolean encoded;
    private @Nullable Iterator<byte[]> chunks;

    Playback(List<Update> updates) {
        boolean all = true;
        for (Update update : updates) {
            all &= update.encoded();
            int left = update.parts().size();
            for (Iterable<byte[]> part : update.parts()) {
                parts.add(new Part(part, --left == 0 ? update : null));
            }
        }
        encoded = all;
    }

    /** Whether {@link #next} computes nothing, so that an event loop may call it. */
    boolean isEncoded() {
        return encoded;
    }

    boolean isOver() {
        return parts.isEmpty();
    }

    Piece next() {
        List<byte[]> taken = new ArrayList<>();
        int size = 0;
        Update completes = null;
        while (size < PIECE_BYTES && !isOver()) {
            if (chunks == null) {
                chunks = parts.element().chunks().iterator();
            }
            if (chunks.hasNext()) {
                byte[] chunk = chunks.next();
                taken.add(chunk);
                size += chunk.length;
            }
            if (!chunks.hasNext()) {
                Update ended = parts.remove().completes();
                completes = ended == null ? completes : ended;
                chunks = null;
            }
        }
        return new Piece(taken, completes);
    }
}
