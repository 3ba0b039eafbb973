package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.plan.Partitions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.bind.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a filtered relation through the key or index that its conditions bind furthest. */
final class ChooseSeeks {
    /** A condition that a seek on {@code column} can stand in for. */
    private record Bound(Expression condition, int column, String symbol, Expression value) {}

    private record Choice(Seek seek, List<Bound> used) {
        /** An equality narrows more than a range with both its ends. */
        int narrowness() {
            return 2 * seek.equal().size() + used.size();
        }

        boolean readsAll() {
            return used.isEmpty()
                    && (seek.partitions() == null || seek.partitions().hints().isEmpty());
        }
    }

    /** A longer list is left to a scan, since each value is checked against those before it. */
    private static final int MAX_LISTED_VALUES = 256;

    private final BoundQuery query;

    ChooseSeeks(BoundQuery query) {
        this.query = query;
    }

    Plan rewrite(Plan root) {
        return Plans.rewrite(
                root,
                plan -> plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Get get
                        ? seek(get, Expressions.conjuncts(filter.condition()))
                        : plan);
    }

    private Plan seek(Plan.Get get, List<Expression> conditions) {
        Choice best = best(get, conditions);
        for (Expression condition : conditions) {
            if (condition instanceof Expression.In list && isSought(list)) {
                List<Expression> others =
                        conditions.stream().filter(other -> !other.equals(list)).toList();
                List<List<Expression>> cases = distinctValues(list.candidates()).stream()
                        .map(value -> Plans.concat(List.of(Conditions.operator(list.operand(), "=", value)), others))
                        .toList();
                if (!findsOneRow(get, best)
                        && best(get, cases.get(0)).seek.equal().size()
                                > best.seek.equal().size()) {
                    return new Plan.Union(cases.stream()
                            .map(each -> read(get, each, best(get, each)))
                            .toList());
                }
            }
        }
        return read(get, conditions, best);
    }

    private static boolean isSought(Expression.In list) {
        return !list.candidates().isEmpty()
                && list.candidates().size() <= MAX_LISTED_VALUES
                && list.candidates().stream()
                        .allMatch(value -> Expressions.columns(value).isEmpty() && !Hazards.mayFail(value));
    }

    /** A value that equals an earlier one becomes NULL, so that no row is found twice. */
    private static List<Expression> distinctValues(List<Expression> candidates) {
        List<Expression> values = candidates.stream().distinct().toList();
        if (values.stream()
                .allMatch(value -> value instanceof Expression.Literal && Conditions.hasOneSpelling(value.type()))) {
            return values;
        }
        return IntStream.range(0, values.size())
                .mapToObj(index -> index == 0
                        ? values.get(0)
                        : Constants.fold(Conditions.onlyIf(
                                Conditions.isNotTrue(new Expression.In(values.get(index), values.subList(0, index))),
                                values.get(index))))
                .toList();
    }

    private boolean findsOneRow(Plan.Get get, Choice choice) {
        Table table = query.table(get);
        return table.keyIsPrimary()
                && choice.seek.comparedColumns().equals(table.key())
                && choice.seek.equal().size() == table.key().size();
    }

    private Choice best(Plan.Get get, List<Expression> conditions) {
        List<Bound> bounds = conditions.stream()
                .flatMap(condition -> bound(condition, get.types()).stream())
                .toList();
        Table table = query.table(get);
        Choice best = choose(table.key(), bounds);
        Partitions partitions = PartitionHints.of(table, conditions);
        if (partitions != null) {
            best = new Choice(best.seek.within(table.position(HiddenColumn.RANGE), partitions), best.used);
        }

        for (List<Integer> index : table.indexes()) {
            Choice choice = choose(index, bounds);
            if (!findsOneRow(get, best) && choice.narrowness() > best.narrowness()) {
                best = choice;
            }
        }
        return best;
    }

    private static Plan read(Plan.Get get, List<Expression> conditions, Choice best) {
        List<Expression> rest = new ArrayList<>(conditions);
        best.used.forEach(bound -> rest.remove(bound.condition));
        return Plans.filter(best.readsAll() ? get : new Plan.Get(get.relation(), get.types(), best.seek), rest);
    }

    private static Optional<Bound> bound(Expression condition, List<Type> types) {
        Comparison comparison =
                Comparison.of(condition).filter(Comparison::boundsColumn).orElse(null);
        if (comparison == null || comparison.symbol().equals("<>")) {
            return Optional.empty();
        }
        Type stored = types.get(comparison.leftColumn()).unconstrained();
        Expression value = comparison.right();
        if (!Comparison.sameFamily(stored, value.type())) {
            // A timestamp with a time zone can stand for one without, but not every double is a real.
            if (!Casts.relabels(value.type(), stored)) {
                return Optional.empty();
            }
            value = Typing.cast(Operand.of(value), stored);
        }
        return Optional.of(new Bound(condition, comparison.leftColumn(), comparison.symbol(), value));
    }

    private static Choice choose(List<Integer> key, List<Bound> bounds) {
        List<Bound> used = new ArrayList<>();
        List<Expression> equal = new ArrayList<>();
        for (int column : key) {
            Bound equality = take(bounds, column, "=", used);
            if (equality == null) {
                Seek.Bound lower = end(take(bounds, column, ">", used));
                Seek.Bound upper = end(take(bounds, column, "<", used));
                return new Choice(new Seek(key, equal, lower, upper), used);
            }
            equal.add(equality.value);
        }
        return new Choice(new Seek(key, equal, null, null), used);
    }

    /** The first bound on a column whose symbol starts with {@code direction}, which is then noted as used. */
    private static @Nullable Bound take(List<Bound> bounds, int column, String direction, List<Bound> used) {
        for (Bound bound : bounds) {
            if (bound.column == column && bound.symbol.startsWith(direction)) {
                used.add(bound);
                return bound;
            }
        }
        return null;
    }

    private static Seek.@Nullable Bound end(@Nullable Bound bound) {
        return bound == null ? null : new Seek.Bound(bound.value, bound.symbol.endsWith("="));
    }
}
