package dev.freshet.sql.optimize;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Drops each column as soon as nothing above needs it, so that joins and sorts neither copy nor keep it. */
final class PruneColumns {
    private PruneColumns() {}

    static Plan rewrite(Plan plan) {
        return prune(plan, Plans.range(0, plan.types().size()));
    }

    /** A plan of exactly the {@code wanted} columns, which are in ascending order. */
    private static Plan prune(Plan plan, List<Integer> wanted) {
        if (plan instanceof Plan.Project project) {
            List<Expression> kept =
                    wanted.stream().map(project.expressions()::get).toList();
            List<Integer> needed = union(List.of(), columnsOf(kept));
            return Plans.project(
                    prune(project.input(), needed),
                    kept.stream().map(value -> renumber(value, needed)).toList());
        }
        if (plan instanceof Plan.Filter filter) {
            List<Integer> needed = union(wanted, columnsOf(List.of(filter.condition())));
            Plan pruned = new Plan.Filter(prune(filter.input(), needed), renumber(filter.condition(), needed));
            return Plans.select(pruned, renumber(wanted, needed));
        }
        if (plan instanceof Plan.Join join) {
            return pruneJoin(join, wanted);
        }
        if (plan instanceof Plan.Reduce reduce) {
            return pruneReduce(reduce, wanted);
        }
        if (plan instanceof Plan.Sort sort) {
            List<Integer> needed = union(wanted, sort.keys().stream().map(SortKey::column));
            List<SortKey> keys = sort.keys().stream()
                    .map(key -> new SortKey(needed.indexOf(key.column()), key.descending(), key.nullsFirst()))
                    .toList();
            return Plans.select(new Plan.Sort(prune(sort.input(), needed), keys), renumber(wanted, needed));
        }
        if (plan instanceof Plan.Limit limit) {
            return new Plan.Limit(prune(limit.input(), wanted), limit.count(), limit.offset());
        }
        return Plans.select(plan, wanted);
    }

    private static Plan pruneJoin(Plan.Join join, List<Integer> wanted) {
        int width = join.left().types().size();
        List<Integer> left = union(join.leftKeys(), wanted.stream().filter(column -> column < width));
        List<Integer> right = union(
                join.rightKeys(),
                wanted.stream().filter(column -> column >= width).map(column -> column - width));
        Plan pruned = new Plan.Join(
                prune(join.left(), left),
                prune(join.right(), right),
                renumber(join.leftKeys(), left),
                renumber(join.rightKeys(), right));
        return Plans.select(pruned, renumber(wanted, union(left, right.stream().map(column -> column + width))));
    }

    private static Plan pruneReduce(Plan.Reduce reduce, List<Integer> wanted) {
        int groups = reduce.groupColumns().size();
        List<Aggregate> kept = wanted.stream()
                .filter(column -> column >= groups)
                .map(column -> reduce.aggregates().get(column - groups))
                .toList();
        List<Integer> needed = union(
                reduce.groupColumns(), kept.stream().map(Aggregate::column).filter(column -> column >= 0));
        List<Aggregate> aggregates = kept.stream()
                .map(aggregate -> aggregate.equals(Aggregate.COUNT_ROWS)
                        ? aggregate
                        : new Aggregate(aggregate.function(), needed.indexOf(aggregate.column())))
                .toList();
        Plan pruned =
                new Plan.Reduce(prune(reduce.input(), needed), renumber(reduce.groupColumns(), needed), aggregates);
        return Plans.select(pruned, renumber(wanted, union(Plans.range(0, groups), wanted.stream())));
    }

    private static Stream<Integer> columnsOf(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> Expressions.columns(expression).stream().boxed());
    }

    private static List<Integer> union(List<Integer> some, Stream<Integer> others) {
        return Stream.concat(some.stream(), others).distinct().sorted().toList();
    }

    private static List<Integer> renumber(List<Integer> columns, List<Integer> kept) {
        return columns.stream()
                .map(column -> Collections.binarySearch(kept, column))
                .toList();
    }

    private static Expression renumber(Expression expression, List<Integer> kept) {
        return Expressions.remapColumns(expression, column -> Collections.binarySearch(kept, column));
    }
}
