package dev.freshet.store.lease;

/**
 * The right to write a resource.
 *
 * @param epoch greater than that of every earlier lease on the resource
 */
public record Lease(String resource, long epoch) {}
