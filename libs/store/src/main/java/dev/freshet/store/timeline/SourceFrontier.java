package dev.freshet.store.timeline;

/**
 * Both ends of a source's change log.
 *
 * @param loggedSequence the last entry that ends on a transaction boundary, or 0
 * @param loggedPosition the upstream position that this entry reached, or 0
 */
public record SourceFrontier(long loggedSequence, long loggedPosition, Cursor applied) {}
