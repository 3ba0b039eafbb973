package dev.freshet.flink.job;

import dev.freshet.store.collection.StoredFrame;

/**
 * A frame for one of the readers.
 *
 * @param start the time at which the job starts, at which all earlier changes count
 */
public record Share(StoredFrame frame, long start) {}
