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
}
