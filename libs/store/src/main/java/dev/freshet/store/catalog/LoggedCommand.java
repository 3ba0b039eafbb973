package dev.freshet.store.catalog;

/** A statement of a committed catalog transaction. */
public record LoggedCommand(long time, String who, String statement) {}
