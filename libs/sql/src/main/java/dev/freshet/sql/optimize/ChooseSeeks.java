package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.bind.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    }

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
        List<Bound> bounds = conditions.stream()
                .flatMap(condition -> bound(condition, get.types()).stream())
                .toList();
        Table table = query.table(get);
        Choice best = choose(table.key(), bounds);
        boolean findsOneRow =
                table.keyIsPrimary() && best.seek.equal().size() == table.key().size();
        for (List<Integer> index : table.indexes()) {
            Choice choice = choose(index, bounds);
            if (!findsOneRow && choice.narrowness() > best.narrowness()) {
                best = choice;
            }
        }
        List<Expression> rest = new ArrayList<>(conditions);
        best.used.forEach(bound -> rest.remove(bound.condition));
        return Plans.filter(best.used.isEmpty() ? get : new Plan.Get(get.relation(), get.types(), best.seek), rest);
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
