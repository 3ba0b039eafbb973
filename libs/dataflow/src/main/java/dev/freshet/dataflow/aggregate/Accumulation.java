package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Aggregate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which {@link Accumulator} an aggregate reads. Aggregates for which it is equal share one. */
record Accumulation(Kept kept, Feed feed) {
    enum Kept {
        COUNT,
        SUM,
        BITS,
        VARIANCE,
        REGRESSION
    }

    /** Null for an aggregate that needs none, or only the number of all rows. */
    static @Nullable Accumulation of(Aggregate aggregate) {
        if (aggregate.arguments().isEmpty()) {
            return aggregate.filter() == Aggregate.NO_FILTER
                    ? null
                    : new Accumulation(Kept.COUNT, Feed.ofRows(aggregate.filter()));
        }
        Kept kept = switch (aggregate.function()) {
            case COUNT -> Kept.COUNT;
            case SUM, AVG -> Kept.SUM;
            case BOOL_AND, BOOL_OR, BIT_AND, BIT_OR, BIT_XOR -> Kept.BITS;
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> Kept.VARIANCE;
            default -> aggregate.function().isRegression() ? Kept.REGRESSION : null;
        };
        return kept == null ? null : new Accumulation(kept, Feed.of(aggregate));
    }

    /** Whether its accumulator answers all that another's would. Any of them counts. */
    boolean covers(Accumulation other) {
        return feed.equals(other.feed) && (kept == other.kept || other.kept == Kept.COUNT);
    }

    Accumulator newAccumulator(List<Type> inputTypes) {
        Type type = inputTypes.get(feed.arguments().get(0));
        return switch (kept) {
            case COUNT -> new Count();
            case SUM -> Sum.of(type);
            case BITS -> new Bits(type);
            case VARIANCE -> new Variance(type);
            case REGRESSION -> new Regression();
        };
    }
}
