package dev.freshet.ingest.upstream;

import dev.freshet.columns.error.FreshetException;
import java.util.Map;
import java.util.Set;

/**
 * Which mirrors a session can vouch for.
 *
 * @param followed the ids of the mirrors whose changes are right
 * @param failures by id, the mirrors that can no longer be followed; they must be stored before any further change
 * @param state what a later session needs to go on, stored with each boundary
 */
public record Verdict(Set<Long> followed, Map<Long, FreshetException> failures, String state) {}
