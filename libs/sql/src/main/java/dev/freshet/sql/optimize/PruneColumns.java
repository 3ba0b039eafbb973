package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Drops each column as soon as nothing above needs it, so that joins and sorts neither copy nor keep it. */
final class PruneColumns {
    /** The columns that the references to each shared part or recursion have asked for so far. */
    private final Map<Integer, Set<Integer>> asked = new HashMap<>();

    private PruneColumns() {}

    static Plan rewrite(Plan plan) {
        return new PruneColumns().whole(plan);
    }

    private Plan whole(Plan plan) {
        return prune(plan, Plans.range(0, Plans.width(plan)));
    }

    /** A plan of exactly the {@code wanted} columns, which are in ascending order. */
    private Plan prune(Plan plan, List<Integer> wanted) {
        if (plan instanceof Plan.Project project) {
            Plan.Project kept = new Plan.Project(project.input(), pick(project.expressions(), wanted));
            return pruneInput(kept, Plans.columnsRead(kept));
        } else if (plan instanceof Plan.Reduce reduce) {
            return pruneReduce(reduce, wanted);
        } else if (plan instanceof Plan.Window window) {
            return pruneWindow(window, wanted);
        } else if (plan instanceof Plan.Expand expand
                && expand.ordinality()
                && !wanted.contains(Plans.width(plan) - 1)) {
            return prune(new Plan.Expand(expand.input(), expand.calls(), false), wanted);
        } else if (plan instanceof Plan.Unary unary) {
            return pruneAround(unary, wanted, Plans.range(Plans.width(unary.input()), Plans.width(plan)));
        } else if (plan instanceof Plan.Join join) {
            return pruneJoin(join, wanted);
        } else if (plan instanceof Plan.Union) {
            return Plans.mapInputs(plan, input -> prune(input, wanted));
        } else if (plan instanceof Plan.Let let) {
            return pruneLet(let, wanted);
        } else if (plan instanceof Plan.Ref reference) {
            asked.computeIfAbsent(reference.id(), id -> new TreeSet<>()).addAll(wanted);
            return new Plan.Project(reference, pick(Plans.columns(reference), wanted));
        } else if (plan instanceof Plan.Constant constant) {
            return new Plan.Constant(
                    pick(constant.types(), wanted), Plans.map(constant.rows(), row -> pick(row, wanted)));
        }
        return Plans.select(Plans.mapInputs(plan, this::whole), wanted);
    }

    private Plan pruneInput(Plan.Unary plan, List<Integer> needed) {
        return Plans.remap(plan, prune(plan.input(), needed), column -> Collections.binarySearch(needed, column));
    }

    /** For an operator that shows its input's columns, and then those that were once at {@code added}. */
    private Plan pruneAround(Plan.Unary plan, List<Integer> wanted, List<Integer> added) {
        int width = Plans.width(plan.input());
        List<Integer> needed = union(Plans.columnsRead(plan), between(wanted, 0, width));
        return Plans.select(pruneInput(plan, needed), renumber(wanted, Plans.concat(needed, added)));
    }

    private Plan pruneWindow(Plan.Window window, List<Integer> wanted) {
        int width = Plans.width(window.input());
        List<Integer> calls = between(wanted, width, Integer.MAX_VALUE);
        return calls.isEmpty()
                ? prune(window.input(), wanted)
                : pruneAround(
                        new Plan.Window(
                                window.input(), window.partitionColumns(), window.order(), pick(window.calls(), calls)),
                        wanted,
                        Plans.map(calls, call -> call + width));
    }

    private Plan pruneReduce(Plan.Reduce reduce, List<Integer> wanted) {
        int groups = reduce.groupColumns().size();
        // A constant tells no groups apart, but one key must stay, or there would be a row even of no input.
        List<Integer> telling = Plans.range(0, groups).stream()
                .filter(key -> wanted.contains(key)
                        || !isLiteral(reduce.input(), reduce.groupColumns().get(key)))
                .toList();
        List<Integer> keys = telling.isEmpty() ? Plans.range(0, groups) : telling;
        Plan.Reduce kept = new Plan.Reduce(
                reduce.input(),
                pick(reduce.groupColumns(), keys),
                pick(reduce.aggregates(), between(wanted, groups, Integer.MAX_VALUE)));
        return Plans.select(pruneInput(kept, Plans.columnsRead(kept)), renumber(wanted, union(keys, wanted)));
    }

    private Plan pruneJoin(Plan.Join join, List<Integer> wanted) {
        int width = Plans.width(join.left());
        List<Integer> read = union(
                wanted, Expressions.columns(join.condition()).stream().boxed().toList());
        List<Integer> left = union(join.leftKeys(), between(read, 0, width));
        List<Integer> right = union(join.rightKeys(), between(read, width, Integer.MAX_VALUE));
        List<Integer> both = Plans.concat(left, Plans.map(right, column -> column + width));
        Plan pruned = new Plan.Join(
                prune(join.left(), left),
                prune(join.right(), right),
                join.kind(),
                renumber(join.leftKeys(), left),
                renumber(join.rightKeys(), right),
                join.nullSafeKeys(),
                renumber(join.condition(), both));
        return Plans.select(pruned, renumber(wanted, both));
    }

    /** Only once the body is pruned is it known what the references, each now under a projection, need between them. */
    private Plan pruneLet(Plan.Let let, List<Integer> wanted) {
        Plan body = prune(let.body(), wanted);
        Set<Integer> columns = asked.remove(let.id());
        if (columns == null) {
            return body;
        }
        List<Integer> needed = List.copyOf(columns);
        Plan value = prune(let.value(), needed);
        Plan narrow = new Plan.Ref(let.id(), value.types());
        return new Plan.Let(
                let.id(),
                value,
                Plans.rewrite(
                        body,
                        plan -> plan instanceof Plan.Project project
                                        && project.input() instanceof Plan.Ref reference
                                        && reference.id() == let.id()
                                ? Plans.remap(project, narrow, needed::indexOf)
                                : plan));
    }

    private static boolean isLiteral(Plan plan, int column) {
        if (!(plan instanceof Plan.Project project)) {
            return false;
        }
        Expression value = project.expressions().get(column);
        return value instanceof Expression.Literal
                || (value instanceof Expression.ColumnRef source && isLiteral(project.input(), source.index()));
    }

    /** The columns from {@code from} up to {@code to}, counted from {@code from}. */
    private static List<Integer> between(List<Integer> columns, int from, int to) {
        return columns.stream()
                .filter(column -> column >= from && column < to)
                .map(column -> column - from)
                .toList();
    }

    private static <T> List<T> pick(List<T> items, List<Integer> places) {
        return places.stream().map(items::get).toList();
    }

    private static List<Integer> union(List<Integer> some, List<Integer> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
    }

    private static List<Integer> renumber(List<Integer> columns, List<Integer> kept) {
        return Plans.map(columns, column -> Collections.binarySearch(kept, column));
    }

    private static Expression renumber(Expression expression, List<Integer> kept) {
        return Expressions.remapColumns(expression, column -> Collections.binarySearch(kept, column));
    }
}
