package dev.freshet.query.feed;

import dev.freshet.dataflow.run.Contents;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a feed starts.
 *
 * @param contents the inputs at its time, if they are at hand
 * @param resumes whether the client has the rows at that time already
 * @param claim on that time, which passes to the subscriber
 */
record Opening(Update update, @Nullable Map<Long, Contents> contents, boolean resumes, Claim claim) {}
