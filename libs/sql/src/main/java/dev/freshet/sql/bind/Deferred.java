package dev.freshet.sql.bind;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.sql.syntax.Select;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The calls of one SELECT that need more than one row. Its clauses are first bound over the input's row, with each such
 * call as an extra column after the input's own. {@link Stages} then computes those columns.
 */
final class Deferred {
    /** A call, with its operands over the input's row. Equal calls are computed once. */
    sealed interface Use permits AggregateUse, WindowUse, GroupingUse, SetUse {
        Type type();

        Clause.Feature feature();

        /** The operands that are computed after any grouping. */
        List<Expression> perGroup();
    }

    /** {@code GROUPING(keys)}. */
    record GroupingUse(List<Expression> perGroup) implements Use {
        @Override
        public Type type() {
            return Type.INTEGER;
        }

        @Override
        public Clause.Feature feature() {
            return Clause.Feature.GROUPING;
        }
    }

    /** A table function of one column in the select list. */
    record SetUse(TableCall call) implements Use {
        @Override
        public Type type() {
            return call.columns().get(0).type();
        }

        @Override
        public Clause.Feature feature() {
            return Clause.Feature.SETS;
        }

        @Override
        public List<Expression> perGroup() {
            return call.arguments();
        }
    }

    private record Mention(String name, boolean inSubquery, int position) {}

    private final int inputWidth;
    private final NamedWindows windows;
    private final List<Use> uses = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();
    private final IdentityHashMap<Expression, Mention> mentions = new IdentityHashMap<>();

    Deferred(int inputWidth, List<Select.NamedWindow> windows) {
        this.inputWidth = inputWidth;
        this.windows = new NamedWindows(windows);
    }

    NamedWindows windows() {
        return windows;
    }

    /** The column that stands for a call. */
    Expression add(Use use, int position) {
        if (!uses.contains(use)) {
            uses.add(use);
            positions.add(position);
            SelectList.checkWidth(uses.size(), position);
        }
        return new ColumnRef(inputWidth + uses.indexOf(use), use.type());
    }

    /** The calls of one kind, by their columns. */
    <T extends Use> Map<Integer, T> all(Class<T> kind) {
        Map<Integer, T> found = new LinkedHashMap<>();
        for (int index = 0; index < uses.size(); index++) {
            if (kind.isInstance(uses.get(index))) {
                found.put(inputWidth + index, kind.cast(uses.get(index)));
            }
        }
        return found;
    }

    /** The call that a column stands for, unless it is the input's own. */
    Optional<Use> at(int column) {
        return column < inputWidth ? Optional.empty() : Optional.of(uses.get(column - inputWidth));
    }

    int position(int column) {
        return positions.get(column - inputWidth);
    }

    BitSet columnsReadPerGroup(List<Expression> outputs, Expression having) {
        BitSet read = Expressions.columns(having);
        Stream.concat(outputs.stream(), uses.stream().flatMap(use -> use.perGroup().stream()))
                .map(Expressions::columns)
                .forEach(read::or);
        return read;
    }

    /** Makes a copy whose identity leads back to the place in the text, should the column prove to be ungrouped. */
    Expression mention(Expression value, String name, boolean inSubquery, int position) {
        Expression copy = Expressions.remapColumns(value, index -> index);
        Expressions.walk(copy, part -> mentions.put(part, new Mention(name, inSubquery, position)));
        return copy;
    }

    FreshetException ungrouped(ColumnRef column) {
        Mention mention = Objects.requireNonNull(mentions.get(column));
        return Problems.invalid(
                mention.position,
                mention.inSubquery
                        ? "subquery uses ungrouped column \"" + mention.name + "\" from outer query"
                        : "column \"" + mention.name
                                + "\" must appear in the GROUP BY clause or be used in an aggregate function");
    }
}
