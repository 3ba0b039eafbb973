package dev.freshet.ingest.upstream;

/**
 * A place in a change stream.
 *
 * @param run names one unbroken run of one server's log. Positions compare only within a run: a server that was
 *     restored, or has replaced another, may use them again.
 */
public record Marker(String run, long position) {}
