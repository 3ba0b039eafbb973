package dev.freshet.ingest.upstream;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.Map;
import java.util.Set;

/**
 * Which mirrors a session can vouch for. Failures and drifts must be stored before any further change.
 *
 * @param followed the ids of the mirrors whose changes are right
 * @param failures by id, the mirrors that can no longer be followed
 * @param drifts by id, the followed mirrors whose records are out of date
 * @param state what a later session needs to go on, stored with each boundary
 * @param history more of it, which may be large and seldom changes, such as a history of schemas
 */
public record Verdict(
        Set<Long> followed,
        Map<Long, FreshetException> failures,
        Map<Long, Drift> drifts,
        String state,
        String history) {
    public Verdict(Set<Long> followed, Map<Long, FreshetException> failures, Map<Long, Drift> drifts, String state) {
        this(followed, failures, drifts, state, "");
    }

    /** A table that has other names than its mirror records, or enums with more labels. */
    public record Drift(UpstreamTable recorded, UpstreamTable today) {}
}
