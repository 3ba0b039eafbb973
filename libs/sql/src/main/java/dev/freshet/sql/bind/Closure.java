package dev.freshet.sql.bind;

import dev.freshet.dataflow.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The arguments of a subquery or a lateral join: all that the plan within it sees of the queries around it. */
final class Closure {
    private final @Nullable Closure parent;
    private final List<Expression> arguments = new ArrayList<>();
    private int reads;
    private int mentions;

    /** {@code parent} is absent for the statement itself, which captures nothing. */
    Closure(@Nullable Closure parent) {
        this.parent = parent;
    }

    List<Expression> arguments() {
        return List.copyOf(arguments);
    }

    /** How often something has been captured. If binding a query changes this, the query is correlated. */
    int reads() {
        return reads;
    }

    /** As {@link #reads}, but only of the values that are named within, and not by a WITH query that is read there. */
    int mentions() {
        return mentions;
    }

    /** Binds a WITH query for a place that reads it. */
    <T> T unmentioned(Supplier<T> binding) {
        int known = mentions;
        T bound = parent == null ? binding.get() : parent.unmentioned(binding);
        mentions = known;
        return bound;
    }

    /** Makes a value of the level just outside readable within. */
    Expression capture(Expression value) {
        if (value instanceof Expression.Literal) {
            return value;
        }
        reads++;
        mentions++;
        if (!arguments.contains(value)) {
            arguments.add(value);
        }
        return new Expression.Captured(arguments.indexOf(value), value.type());
    }

    /** Makes a value of an enclosing level readable here, by capturing it at each level between. */
    Expression capture(Expression value, Closure owner) {
        return owner == this ? value : capture(Objects.requireNonNull(parent).capture(value, owner));
    }

    /** Gives a way to forget whatever is captured from now on, here and further out. */
    Runnable checkpoint() {
        int size = arguments.size();
        Runnable outer = parent == null ? () -> {} : parent.checkpoint();
        return () -> {
            arguments.subList(size, arguments.size()).clear();
            outer.run();
        };
    }
}
