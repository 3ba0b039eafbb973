package dev.freshet.sql.decorrelate;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An {@code ANY} that compares its arguments with values that do not depend on them. Whether it is true and whether it is
 * NULL can then be asked apart, and neither question pairs every row with every value.
 *
 * @param tests one for each column of the values, which is its left side
 */
record Membership(Plan values, List<Comparison> tests) {
    /** @param verdicts the plan of an {@code ANY} */
    static Optional<Membership> of(Plan verdicts) {
        if (!(verdicts instanceof Plan.Project project) || Captures.in(project.input())) {
            return Optional.empty();
        }
        List<Expression> values = new ArrayList<>();
        List<Comparison> tests = new ArrayList<>();
        for (Expression part : Expressions.conjuncts(project.expressions().get(0))) {
            Comparison test = Comparison.of(part).orElse(null);
            if (test == null
                    || Captures.in(test.left())
                    || !Expressions.columns(test.right()).isEmpty()) {
                return Optional.empty();
            }
            tests.add(test.withLeft(
                    new Expression.ColumnRef(values.size(), test.left().type())));
            values.add(test.left());
        }
        return tests.isEmpty()
                ? Optional.empty()
                : Optional.of(new Membership(Plans.project(project.input(), values), tests));
    }

    /** A plan that has a row just if the answer is true. */
    Plan matches() {
        String symbol = tests.get(0).symbol();
        boolean extremeDecides = tests.size() == 1
                && !symbol.equals("=")
                && !symbol.equals("<>")
                && hasExtremes(values.types().get(0));
        return new Plan.Filter(
                extremeDecides
                        ? extreme(values, symbol.startsWith("<") ? AggregateFunction.MIN : AggregateFunction.MAX)
                        : values,
                verdict());
    }

    /** Plans of which, if nothing matches, one has a row just if the answer is NULL. */
    List<Plan> doubts() {
        Expression valueIsNull = Conditions.anyOf(Plans.map(Plans.columns(values), Expression.IsNull::new));
        Expression argumentIsNull = Conditions.anyOf(tests.stream()
                .<Expression>map(test -> new Expression.IsNull(test.right()))
                .toList());
        if (tests.size() == 1) {
            // One row, which changes only with the first or last value, or the first or last NULL.
            Plan kinds = Plans.distinct(
                    new Plan.Project(values, List.of(Typing.cast(Operand.of(valueIsNull), Type.INTEGER))));
            Plan summary = extreme(kinds, AggregateFunction.MAX);
            Expression nulls = Plans.column(summary, 0);
            Expression any = new Expression.Not(new Expression.IsNull(nulls));
            return List.of(Plans.filter(
                    summary,
                    List.of(
                            any,
                            new Expression.Or(
                                    List.of(Conditions.operator(nulls, ">", Conditions.bigint(0)), argumentIsNull)))));
        }
        // The mark is a join key that only the arguments with a NULL match.
        Plan marked = Plans.distinct(Plans.extend(values, List.of(Expression.TRUE)));
        Expression unknown = new Expression.IsNull(verdict());
        return List.of(
                Plans.filter(values, List.of(valueIsNull, unknown)),
                Plans.filter(
                        marked,
                        List.of(
                                Conditions.operator(Plans.column(marked, tests.size()), "=", argumentIsNull),
                                unknown)));
    }

    /** Whether min and max take the type. */
    private static boolean hasExtremes(Type type) {
        return switch (type.kind()) {
            case BOOLEAN, UUID, JSONB -> false;
            default -> Types.isOrdered(type);
        };
    }

    static Plan extreme(Plan oneColumn, AggregateFunction function) {
        return new Plan.Reduce(oneColumn, List.of(), List.of(new Aggregate(function, 0)));
    }

    private Expression verdict() {
        return Expressions.allOf(tests.stream().map(Comparison::condition).toList());
    }
}
