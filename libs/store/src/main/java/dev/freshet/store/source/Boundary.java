package dev.freshet.store.source;

/**
 * The end of an upstream transaction.
 *
 * @param position the upstream position reached: everything before it is in the log. It falls only where a new epoch
 *     begins, as {@link Marks#markSourceStale} allows.
 * @param upstreamTime the upstream's clock at that commit, in microseconds since 1970
 */
public record Boundary(long position, long upstreamTime) {}
