package dev.freshet.store.collection;

import org.jspecify.annotations.Nullable;

/**
 * One frame of a collection's batch, which any process can decode on its own. It has either a blob or inline bytes.
 *
 * @param lastTime of its batch
 * @param after only its changes in {@code (after, through]} count
 */
public record StoredFrame(
        long collectionId,
        long lastTime,
        long after,
        long through,
        @Nullable String blob,
        byte @Nullable [] inline) {}
