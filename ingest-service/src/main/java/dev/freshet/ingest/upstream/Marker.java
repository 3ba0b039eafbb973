package dev.freshet.ingest.upstream;

/**
 * A place in a change stream.
 *
 * @param run names one unbroken run of one server's log. Positions compare only within a run: a server that was
 *     restored, or has replaced another, may use them again.
 * @param position a stream has not reached the marker before it has reached this
 * @param detail whatever else {@link Upstream#hasReached} needs, where one number cannot name a place
 */
public record Marker(String run, long position, String detail) {
    public Marker(String run, long position) {
        this(run, position, "");
    }
}
