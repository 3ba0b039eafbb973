package dev.freshet.sql.decorrelate;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Cardinality;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.List;
import java.util.function.IntSupplier;

/** Some rows, which gain columns as they are joined to the answers of the subqueries that they call. */
final class Answers {

    private static final Expression UNKNOWN = Conditions.nullOf(Type.BOOLEAN);

    private final Facts facts;
    private final IntSupplier ids;
    private final DependentJoins joins;
    private Plan rows;

    Answers(Plan rows, Facts facts, IntSupplier ids) {
        this.rows = rows;
        this.facts = facts;
        this.ids = ids;
        this.joins = new DependentJoins(facts, ids);
    }

    Plan rows() {
        return rows;
    }

    void keep(Expression condition) {
        rows = new Plan.Filter(rows, condition);
    }

    /** Keeps the rows for which an {@code EXISTS} or an {@code ANY} is {@code wanted}, and so is not NULL. */
    void keep(Expression.Subquery.Use use, Plan plan, Call call, boolean wanted) {
        JoinKind kind = wanted ? JoinKind.SEMI : JoinKind.ANTI;
        if (use == Expression.Subquery.Use.EXISTS) {
            join(anyRow(plan), call, kind);
            return;
        }
        Membership membership = Membership.of(plan).orElse(null);
        if (membership == null) {
            Expression verdict = Plans.column(plan, 0);
            join(new Plan.Filter(plan, wanted ? verdict : Conditions.isNotFalse(verdict)), call, kind);
        } else if (wanted) {
            join(membership.matches(), call, kind);
        } else {
            Membership shared = share(membership);
            join(shared.matches(), call, kind);
            shared.doubts().forEach(doubt -> join(doubt, call, kind));
            bind(shared, membership);
        }
    }

    /** The subquery's value, over the rows as they then are. */
    Expression value(Expression.Subquery.Use use, Plan plan, Call call) {
        return switch (use) {
            case SCALAR -> scalar(plan, call);
            case EXISTS -> exists(plan, call);
            case ANY -> any(plan, call);
        };
    }

    void join(Plan plan, Call call, JoinKind kind) {
        rows = joins.join(rows, call.guard(plan), call.guardedArguments(), kind);
    }

    private Expression scalar(Plan plan, Call call) {
        if (!RowCounts.isAtMostOne(plan, facts)) {
            return scalar(onlyRow(plan), call);
        }
        int width = Plans.width(rows);
        if (plan instanceof Plan.Project project
                && RowCounts.isOne(plan)
                && (Captures.in(plan) || Hazards.mayFailItself(plan))) {
            // Computed in the subquery's place, it fails only for a row that looks at it.
            join(project.input(), call, JoinKind.LEFT);
            return Captures.resolve(project.expressions().get(0), width, call.arguments()::get);
        }
        join(plan, call, JoinKind.LEFT);
        return Plans.column(rows, width);
    }

    /** One row, whose value is that of the plan's only row, or NULL, or an error. */
    private static Plan onlyRow(Plan plan) {
        Expression value = Plans.column(plan, 0);
        Plan summary = new Plan.Reduce(
                plan, List.of(), List.of(Aggregate.COUNT_ROWS, new Aggregate(AggregateFunction.ANY_VALUE, 0)));
        Expression checked = Typing.call(Cardinality.AT_MOST_ONE, List.of(Operand.of(Plans.column(summary, 0))));
        return new Plan.Project(
                summary,
                List.of(Conditions.onlyIf(checked, Typing.cast(Operand.of(Plans.column(summary, 1)), value.type()))));
    }

    private Expression exists(Plan plan, Call call) {
        Plan marks = new Plan.Project(anyRow(plan), List.of(Expression.TRUE));
        return new Expression.Not(new Expression.IsNull(
                scalar(RowCounts.isAtMostOne(marks, facts) ? marks : Plans.distinct(marks), call)));
    }

    private Expression any(Plan plan, Call call) {
        Membership membership = Membership.of(plan).orElse(null);
        if (membership == null) {
            return strongestVerdict(plan, call);
        } else if (!call.restrains(membership.values())) {
            return isMember(membership, call);
        }
        // The values become a join's key, which no condition of that join guards; so they wait for a row that needs
        // them.
        Plan callers = rows;
        Plan.Ref shared = new Plan.Ref(ids.getAsInt(), callers.types());
        Plan needed = Plans.distinct(new Plan.Project(Plans.filter(shared, call.guards()), List.of(Expression.TRUE)));
        Plan values = Call.gate(membership.values(), input -> Plans.join(input, needed, JoinKind.SEMI, List.of()));
        rows = shared;
        Expression answer = isMember(new Membership(values, membership.tests()), call);
        rows = new Plan.Let(shared.id(), callers, rows);
        return answer;
    }

    private Expression isMember(Membership membership, Call call) {
        Membership shared = share(membership);
        Expression matches = exists(shared.matches(), call);
        List<Expression> doubts =
                shared.doubts().stream().map(doubt -> exists(doubt, call)).toList();
        bind(shared, membership);
        return verdict(matches, Conditions.anyOf(doubts));
    }

    /** Ranks true above NULL above false. */
    private Expression strongestVerdict(Plan plan, Call call) {
        Expression each = Plans.column(plan, 0);
        Expression rank = new Expression.Case(
                List.of(
                        new Expression.When(each, Conditions.bigint(2)),
                        new Expression.When(new Expression.IsNull(each), Conditions.bigint(1))),
                Conditions.bigint(0),
                Type.BIGINT);
        Expression best =
                scalar(Membership.extreme(new Plan.Project(plan, List.of(rank)), AggregateFunction.MAX), call);
        return verdict(
                Conditions.operator(best, "=", Conditions.bigint(2)),
                Conditions.operator(best, "=", Conditions.bigint(1)));
    }

    private static Expression verdict(Expression isTrue, Expression isUnknown) {
        return new Expression.Case(
                List.of(new Expression.When(isTrue, Expression.TRUE), new Expression.When(isUnknown, UNKNOWN)),
                Expression.FALSE,
                Type.BOOLEAN);
    }

    private Membership share(Membership membership) {
        return new Membership(new Plan.Ref(ids.getAsInt(), membership.values().types()), membership.tests());
    }

    private void bind(Membership shared, Membership original) {
        rows = new Plan.Let(((Plan.Ref) shared.values()).id(), original.values(), rows);
    }

    /** A plan that has a row just if this one has. */
    private static Plan anyRow(Plan plan) {
        if (plan instanceof Plan.Limit limit) {
            return anyRow(Equivalents.of(limit));
        } else if (Equivalents.isTotal(plan)) {
            return Plans.ONE_ROW;
        }
        boolean keepsSome = plan instanceof Plan.Project
                || plan instanceof Plan.Sort
                || plan instanceof Plan.Reduce
                || plan instanceof Plan.Window
                || (plan instanceof Plan.TopK top && top.offset() == 0 && top.count() > 0);
        return keepsSome ? anyRow(plan.inputs().get(0)) : plan;
    }
}
