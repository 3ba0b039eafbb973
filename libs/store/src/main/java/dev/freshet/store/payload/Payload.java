package dev.freshet.store.payload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames of one batch: either one inline, or the keys of their blobs in order. */
public record Payload(byte @Nullable [] inline, List<String> blobs, long byteCount) {
    public Payload {
        blobs = List.copyOf(blobs);
        if ((inline == null) == blobs.isEmpty()) {
            throw new IllegalArgumentException("a payload is either inline or in blobs");
        }
    }

    /** Only the last frames, of which there must be so many. */
    public Payload last(int frames) {
        return inline == null ? new Payload(null, blobs.subList(blobs.size() - frames, blobs.size()), byteCount) : this;
    }
}
