package dev.freshet.dataflow.plan;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import java.util.List;

/**
 * Which ranges of a partitioned relation a {@link Seek} reads: those that every hint allows. Hints read no column. They
 * only spare work, so the conditions that they come from are still checked.
 *
 * @param count into how many equal shares the keyspace ids are divided
 * @param strays whether a second set of {@code count} ranges holds the rows that lie in another share than their
 *     partitioning column hashes to
 */
public record Partitions(int count, boolean strays, List<Hint> hints) {
    public Partitions {
        hints = List.copyOf(hints);
    }

    /** Something that is known of every wanted row. */
    public sealed interface Hint {}

    /** The partitioning column, which has this type, equals one of the values. */
    public record OneOf(Type column, List<Expression> values) implements Hint {
        public OneOf {
            values = List.copyOf(values);
        }
    }

    /** The partitioning column, which has this type, equals an element of the array. */
    public record AnyOf(Type column, Expression array) implements Hint {}

    /** The keyspace id is these bytes, or above them. */
    public record From(Expression id) implements Hint {}

    /** The keyspace id is below the bound. */
    public record UpTo(Seek.Bound id) implements Hint {}
}
