package dev.freshet.dataflow.aggregate;

import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** Says which {@link Extremes} an aggregate reads. Aggregates for which it is equal share them. */
record Extreme(Feed feed, boolean greatest) {
    /** Null for an aggregate that reads none. */
    static @Nullable Extreme of(Aggregate aggregate) {
        return switch (aggregate.function()) {
            case MIN, MAX, ANY_VALUE ->
                new Extreme(
                        new Feed(aggregate.arguments(), aggregate.filter(), false),
                        aggregate.function() == AggregateFunction.MAX);
            default -> null;
        };
    }

    int column() {
        return feed.arguments().get(0);
    }
}
