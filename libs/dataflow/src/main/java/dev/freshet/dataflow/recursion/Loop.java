package dev.freshet.dataflow.recursion;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A recursive query's step, rewritten to work on all rounds at once: rows have their round as a last column, and no
 * operator mixes the rows of two rounds.
 */
final class Loop {
    /** The references whose rows have a round: to this recursion, and to those within it that depend on it. */
    private final Set<Integer> roundIds = new HashSet<>();

    /** Parts that do not depend on the round, by the id of the reference that stands for each. They run outside. */
    private final Map<Integer, Plan> invariants = new LinkedHashMap<>();

    private final Plan body;

    Loop(Plan.Recursive recursive) {
        roundIds.add(recursive.id());
        body = withRounds(inline(recursive.step()));
    }

    Plan body() {
        return body;
    }

    Map<Integer, Plan> invariants() {
        return invariants;
    }

    static boolean reads(Plan plan, int id) {
        if (plan instanceof Plan.Ref reference) {
            return reference.id() == id;
        }
        return plan.inputs().stream().anyMatch(input -> reads(input, id));
    }

    /** Without shared parts, what depends on the round and what does not can be told apart from below. */
    private static Plan inline(Plan plan) {
        if (plan instanceof Plan.Let let) {
            return inline(substitute(let.body(), let.id(), let.value()));
        }
        return plan.withInputs(plan.inputs().stream().map(Loop::inline).toList());
    }

    private static Plan substitute(Plan plan, int id, Plan value) {
        if (plan instanceof Plan.Ref reference && reference.id() == id) {
            return value;
        }
        return plan.withInputs(plan.inputs().stream()
                .map(input -> substitute(input, id, value))
                .toList());
    }

    private Plan withRounds(Plan plan) {
        if (plan instanceof Plan.Ref reference) {
            return new Plan.Ref(reference.id(), plus(reference.types(), Type.BIGINT));
        } else if (plan instanceof Plan.Recursive inner && hasRounds(inner.base())) {
            return withRounds(inner);
        } else if (plan instanceof Plan.Join join) {
            return withRounds(join);
        } else if (plan instanceof Plan.Union union && union.inputs().stream().allMatch(this::hasRounds)) {
            return new Plan.Union(union.inputs().stream().map(this::withRounds).toList());
        } else if (plan instanceof Plan.Unary unary) {
            return withRounds(unary, withRounds(unary.input()));
        }
        throw unsupported("a set operation or another recursive query");
    }

    /** To the inner recursion, the outer one's round is a column like any other. */
    private Plan withRounds(Plan.Recursive inner) {
        Plan base = withRounds(inner.base());
        roundIds.add(inner.id());
        boolean hasNoRows = inner.step() instanceof Plan.Constant constant
                && constant.rows().isEmpty();
        Plan step = hasNoRows ? new Plan.Constant(base.types(), List.of()) : withRounds(inner.step());
        roundIds.remove(inner.id());
        return new Plan.Recursive(inner.id(), base, step, inner.distinct());
    }

    private boolean hasRounds(Plan plan) {
        return roundIds.stream().anyMatch(id -> reads(plan, id));
    }

    private static Plan withRounds(Plan.Unary plan, Plan input) {
        int round = plan.input().types().size();
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(input, plus(project.expressions(), new Expression.ColumnRef(round, Type.BIGINT)));
        } else if (plan instanceof Plan.Reduce reduce) {
            return moveLast(
                    new Plan.Reduce(input, plus(reduce.groupColumns(), round), reduce.aggregates()),
                    reduce.groupColumns().size());
        } else if (plan instanceof Plan.TopK top) {
            return new Plan.TopK(
                    input, plus(top.groupColumns(), round), top.order(), top.offset(), top.count(), top.withTies());
        } else if (plan instanceof Plan.Window window) {
            return moveLast(
                    new Plan.Window(input, plus(window.partitionColumns(), round), window.order(), window.calls()),
                    round);
        } else if (plan instanceof Plan.Sort) {
            return input;
        } else if (plan instanceof Plan.Limit) {
            throw unsupported("a LIMIT that is not a constant");
        }
        return moveLast(plan.withInput(input), round);
    }

    private Plan withRounds(Plan.Join join) {
        boolean onLeft = hasRounds(join.left());
        boolean onRight = hasRounds(join.right());
        if (join.kind() == JoinKind.FULL || (!onLeft && join.kind() != JoinKind.INNER)) {
            throw unsupported("the nullable side of an outer join, or a subquery");
        }
        Plan left = onLeft ? withRounds(join.left()) : invariant(join.left());
        Plan right = onRight ? withRounds(join.right()) : invariant(join.right());
        int leftWidth = join.left().types().size();
        Expression condition = Expressions.remapColumns(
                join.condition(), column -> onLeft && column >= leftWidth ? column + 1 : column);
        // Decorrelation may read the round before on both sides.
        boolean both = onLeft && onRight;
        Plan joined = new Plan.Join(
                left,
                right,
                join.kind(),
                both ? plus(join.leftKeys(), leftWidth) : join.leftKeys(),
                both ? plus(join.rightKeys(), join.right().types().size()) : join.rightKeys(),
                join.nullSafeKeys(),
                condition);
        if (both && join.kind().showsRight()) {
            joined = select(joined, IntStream.range(0, joined.types().size() - 1));
        }
        return onLeft ? moveLast(joined, leftWidth) : joined;
    }

    /** A relation stays inside, where a join can look its rows up in an arrangement that it already has. */
    private Plan invariant(Plan plan) {
        if (Chain.of(plan).source() instanceof Plan.Get get && get.seek() == null) {
            return plan;
        }
        int feed = -1 - invariants.size();
        invariants.put(feed, plan);
        return new Plan.Ref(feed, plan.types());
    }

    private static Plan moveLast(Plan plan, int column) {
        int width = plan.types().size();
        return column == width - 1
                ? plan
                : select(
                        plan,
                        IntStream.concat(
                                IntStream.range(0, width).filter(other -> other != column), IntStream.of(column)));
    }

    private static Plan select(Plan plan, IntStream columns) {
        List<Type> types = plan.types();
        return new Plan.Project(
                plan,
                columns.<Expression>mapToObj(column -> new Expression.ColumnRef(column, types.get(column)))
                        .toList());
    }

    static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    private static FreshetException unsupported(String place) {
        return new FreshetException(
                ErrorCode.UNSUPPORTED, "a recursive reference within " + place + " is not supported");
    }
}
