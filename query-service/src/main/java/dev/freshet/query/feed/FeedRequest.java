package dev.freshet.query.feed;

import dev.freshet.query.read.ReadOptions;

/**
 * A request for a feed.
 *
 * @param start chooses the first time, as for a read
 * @param resumes whether the rows at that time are left out
 * @param until the last time, or {@link Long#MAX_VALUE}
 */
public record FeedRequest(Topic topic, ReadOptions start, boolean resumes, long until) {}
