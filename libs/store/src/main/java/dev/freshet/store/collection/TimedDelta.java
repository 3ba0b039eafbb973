package dev.freshet.store.collection;

import dev.freshet.columns.sort.Delta;

/** What changes in a collection at one time. */
public record TimedDelta(long time, Delta delta) {}
