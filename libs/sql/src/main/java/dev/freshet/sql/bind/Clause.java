package dev.freshet.sql.bind;

import dev.freshet.columns.error.FreshetException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The place of a term, and what may stand there.
 *
 * @param name what errors call it
 * @param deferred takes the calls that need more than one row; absent where there may be none
 * @param readsClock whether a view may read the clock here
 */
record Clause(String name, @Nullable Deferred deferred, Set<Feature> features, boolean readsClock) {
    /** The calls that only some clauses may have. */
    enum Feature {
        AGGREGATES("aggregate functions"),
        GROUPING("grouping operations"),
        WINDOWS("window functions"),
        SETS("set-returning functions");

        private final String plural;

        Feature(String plural) {
            this.plural = plural;
        }

        FreshetException refusal(String clause, int position) {
            return Problems.invalid(position, plural + " are not allowed in " + clause);
        }
    }

    static Clause perRow(String name) {
        return new Clause(name, null, Set.of(), false);
    }

    static Clause perGroup(String name, Deferred deferred) {
        return new Clause(name, deferred, Set.of(Feature.AGGREGATES, Feature.GROUPING), false);
    }

    static Clause selectList(Deferred deferred) {
        return new Clause("the select list", deferred, Set.of(Feature.values()), false);
    }

    Clause withClock() {
        return new Clause(name, deferred, features, true);
    }

    /** Within a construct such as CASE, which could not keep a function from giving its rows. */
    Clause conditional(String construct) {
        return features.contains(Feature.SETS)
                ? new Clause(
                        construct, deferred, Set.of(Feature.AGGREGATES, Feature.GROUPING, Feature.WINDOWS), readsClock)
                : this;
    }

    Deferred require(Feature feature, int position) {
        if (deferred == null || !features.contains(feature)) {
            throw feature.refusal(name, position);
        }
        return deferred;
    }
}
