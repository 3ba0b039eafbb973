package dev.freshet.query.feed;

/**
 * How a feed starts.
 *
 * @param resumes whether the client has the rows at that time already
 * @param claim on that time, which passes to the subscriber
 */
record Opening(Update update, boolean resumes, Claim claim) {}
