package dev.freshet.sql.decorrelate;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Replaces the subqueries in the expressions of one operator, joining its input to their answers as it goes. */
final class Lowering {
    private record Asked(Expression.Subquery subquery, List<Expression> guards) {}

    private final Answers answers;
    private final Decorrelation decorrelation;
    private final Map<Asked, Expression> known = new HashMap<>();

    Lowering(Answers answers, Decorrelation decorrelation) {
        this.answers = answers;
        this.decorrelation = decorrelation;
    }

    Plan rows() {
        return answers.rows();
    }

    Expression value(Expression expression) {
        return lower(expression, List.of());
    }

    /** Keeps the rows for which a condition is true. */
    void keep(Expression condition) {
        Expression tested = condition instanceof Expression.Not not ? not.operand() : condition;
        if (tested instanceof Expression.Subquery subquery && subquery.use() != Expression.Subquery.Use.SCALAR) {
            answers.keep(
                    subquery.use(),
                    decorrelation.rewrite(subquery.plan()),
                    call(subquery.arguments(), List.of()),
                    !(condition instanceof Expression.Not));
        } else {
            answers.keep(value(condition));
        }
    }

    /** Joins the rows to a plan of some arguments, and gives the place of its first column. */
    int join(Plan plan, List<Expression> arguments, JoinKind kind) {
        Call call = call(arguments, List.of());
        int first = Plans.width(rows());
        answers.join(plan, call, kind);
        return first;
    }

    /** @param guards what must be true for the expression to be evaluated at all */
    private Expression lower(Expression expression, List<Expression> guards) {
        if (!Conditions.has(expression, Expression.Subquery.class)) {
            return expression;
        } else if (expression instanceof Expression.Subquery subquery) {
            return answer(subquery, decorrelation.mayFail(subquery) ? List.copyOf(guards) : List.of());
        } else if (expression instanceof Expression.Case choice) {
            return lowerCase(choice, guards);
        } else if (expression instanceof Expression.Coalesce) {
            return lowerInTurn(expression, guards, Expression.IsNull::new);
        } else if (expression instanceof Expression.And) {
            return lowerInTurn(expression, guards, Conditions::isNotFalse);
        } else if (expression instanceof Expression.Or) {
            return lowerInTurn(expression, guards, Conditions::isNotTrue);
        }
        return Expressions.mapChildren(expression, child -> lower(child, guards));
    }

    private Expression answer(Expression.Subquery subquery, List<Expression> guards) {
        Asked asked = new Asked(subquery, guards);
        Expression value = known.get(asked);
        if (value == null) {
            value = answers.value(
                    subquery.use(), decorrelation.rewrite(subquery.plan()), call(subquery.arguments(), guards));
            known.put(asked, value);
        }
        return value;
    }

    private Call call(List<Expression> arguments, List<Expression> guards) {
        return new Call(Plans.map(arguments, argument -> lower(argument, guards)), guards);
    }

    private Expression lowerCase(Expression.Case choice, List<Expression> guards) {
        List<Expression> reached = new ArrayList<>(guards);
        List<Expression.When> branches = new ArrayList<>();
        for (Expression.When branch : choice.branches()) {
            Expression condition = lower(branch.condition(), reached);
            branches.add(new Expression.When(
                    condition, lower(branch.result(), Plans.concat(reached, List.of(Conditions.isTrue(condition))))));
            reached.add(Conditions.isNotTrue(condition));
        }
        return new Expression.Case(branches, lower(choice.otherwise(), reached), choice.type());
    }

    /** For a form whose operands are each evaluated only if all before it {@code goOn}. */
    private Expression lowerInTurn(Expression expression, List<Expression> guards, UnaryOperator<Expression> goOn) {
        List<Expression> reached = new ArrayList<>(guards);
        return Expressions.mapChildren(expression, operand -> {
            Expression lowered = lower(operand, reached);
            reached.add(goOn.apply(lowered));
            return lowered;
        });
    }
}
