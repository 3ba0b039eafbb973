package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.List;
import java.util.stream.Stream;

/** A window function of expressions. */
sealed interface WindowUse extends Deferred.Use {
    /**
     * A window, but for its frame.
     *
     * @param followsInput whether it has no order of its own, and takes that of its input
     */
    record Over(List<Expression> partition, List<Sorted> order, boolean followsInput) {
        List<Expression> valuesWith(Stream<Expression> more) {
            return Stream.of(partition.stream(), order.stream().map(Sorted::value), more)
                    .flatMap(values -> values)
                    .toList();
        }
    }

    Over over();

    /** The call, on columns that it adds to {@code input}. */
    WindowCall call(Projection input);

    @Override
    default Clause.Feature feature() {
        return Clause.Feature.WINDOWS;
    }

    /** See {@link WindowCall.Positional}. */
    record Positional(WindowCall.Function function, List<Expression> arguments, long number, Over over, Frame frame)
            implements WindowUse {
        @Override
        public Type type() {
            return new WindowCall.Positional(function, Projection.firstColumns(arguments.size()), number, frame)
                    .resultType(arguments.stream().map(Expression::type).toList());
        }

        @Override
        public List<Expression> perGroup() {
            return over.valuesWith(arguments.stream());
        }

        @Override
        public WindowCall call(Projection input) {
            return new WindowCall.Positional(function, input.addAll(arguments), number, frame);
        }
    }

    /** An aggregate over a frame. */
    record Aggregated(AggregateUse aggregate, Over over, Frame frame) implements WindowUse {
        @Override
        public Type type() {
            return aggregate.type();
        }

        @Override
        public List<Expression> perGroup() {
            return over.valuesWith(
                    Stream.concat(aggregate.call().arguments().stream(), Stream.ofNullable(aggregate.filter())));
        }

        @Override
        public WindowCall call(Projection input) {
            return new WindowCall.Aggregated(aggregate.over(input), frame);
        }
    }
}
