package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups and aggregates of one SELECT. Its clauses are first bound over the input's row, with each aggregate as an
 * extra column after the input's own. If the query turns out to be grouped, they are then lifted onto a group's row.
 */
final class Aggregation implements TermBinder.Clause {
    /** An aggregate, whose argument is absent in {@code count(*)}. */
    private record Use(AggregateFunction function, @Nullable Expression argument) {}

    private record Mention(String name, int position) {}

    private final Context context;
    private final Scope scope;
    private final Plan input;
    private final int inputWidth;
    private final List<Expression> keys = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();
    private final IdentityHashMap<Expression, Mention> mentions = new IdentityHashMap<>();

    Aggregation(Context context, Scope scope, Plan input) {
        this.context = context;
        this.scope = scope;
        this.input = input;
        this.inputWidth = input.types().size();
    }

    @Override
    public Expression aggregate(Term.Call call) {
        AggregateFunction function = AggregateFunction.named(call.name()).orElseThrow();
        Expression argument = null;
        if (function != AggregateFunction.COUNT || !call.star()) {
            if (call.arguments().size() != 1) {
                throw Problems.at(call.position(), ErrorCode.TYPE_MISMATCH, call.name() + " takes exactly one value");
            }
            argument = TermBinder.perRow(context, scope, "the argument of an aggregate")
                    .value(call.arguments().get(0));
        }
        Type type = argument == null
                ? Type.BIGINT
                : dev.freshet.dataflow.plan.AggregateCall.resolve(
                                call.name(), List.of(dev.freshet.dataflow.expression.Operand.of(argument)))
                        .type();
        return new ColumnRef(inputWidth + indexOf(uses, new Use(function, argument), call.position()), type);
    }

    /** Makes a copy whose identity leads back to the place in the text, should the column prove to be ungrouped. */
    @Override
    public Expression column(Expression value, String name, int position) {
        Expression copy = Expressions.remapColumns(value, index -> index);
        Expressions.walk(copy, part -> mentions.put(part, new Mention(name, position)));
        return copy;
    }

    boolean hasAggregates() {
        return !uses.isEmpty();
    }

    void addKey(Expression key, int position) {
        if (Expressions.columns(key).length() > inputWidth) {
            throw Problems.invalid(position, "aggregate functions are not allowed in GROUP BY");
        }
        Problems.requireOrdered(key.type(), "GROUP BY", position);
        indexOf(keys, key, position);
    }

    /**
     * Groups the input. Call it once all keys and aggregates are known.
     *
     * @return for each group that {@code having} passes, a row of the outputs
     */
    Plan group(List<Expression> outputs, @Nullable Expression having) {
        List<Expression> used = new ArrayList<>(outputs);
        if (having != null) {
            used.add(having);
        }
        addDeterminedKeys(used);
        List<Expression> inputs = new ArrayList<>(keys);
        List<Aggregate> aggregates = new ArrayList<>();
        for (Use use : uses) {
            if (use.argument != null && !inputs.contains(use.argument)) {
                inputs.add(use.argument);
            }
            aggregates.add(
                    use.argument == null
                            ? Aggregate.COUNT_ROWS
                            : new Aggregate(use.function, inputs.indexOf(use.argument)));
        }
        List<Integer> groupColumns = IntStream.range(0, keys.size()).boxed().toList();
        Plan groups = new Plan.Reduce(new Plan.Project(input, inputs), groupColumns, aggregates);
        List<Expression> lifted = outputs.stream().map(this::lift).toList();
        return new Plan.Project(having == null ? groups : new Plan.Filter(groups, lift(having)), lifted);
    }

    /** Grouping by a relation's primary key allows its other columns too. As further keys, they split no group. */
    private void addDeterminedKeys(List<Expression> used) {
        BitSet read = new BitSet();
        used.forEach(expression -> read.or(Expressions.columns(expression)));
        for (Scope.Range range : scope.ranges()) {
            List<Expression> columns =
                    range.columns().stream().map(Scope.Entry::value).toList();
            if (!range.primaryKey().isEmpty()
                    && range.primaryKey().stream().map(columns::get).allMatch(keys::contains)) {
                for (Expression column : columns) {
                    if (read.intersects(Expressions.columns(column)) && !keys.contains(column)) {
                        keys.add(column);
                    }
                }
            }
        }
    }

    private Expression lift(Expression expression) {
        int key = expression instanceof Expression.Literal ? -1 : keys.indexOf(expression);
        if (key >= 0) {
            return new ColumnRef(key, expression.type());
        }
        if (!(expression instanceof ColumnRef column)) {
            return Expressions.mapChildren(expression, this::lift);
        }
        if (column.index() >= inputWidth) {
            return new ColumnRef(keys.size() + column.index() - inputWidth, column.type());
        }
        Mention mention = Objects.requireNonNull(mentions.get(column));
        throw Problems.invalid(
                mention.position,
                "column \"" + mention.name
                        + "\" must appear in the GROUP BY clause or be used in an aggregate function");
    }

    /** Finds an item, after adding it if it is new. */
    private static <T> int indexOf(List<T> items, T item, int position) {
        if (!items.contains(item)) {
            items.add(item);
            SelectList.checkWidth(items.size(), position);
        }
        return items.indexOf(item);
    }
}
