package dev.freshet.dataflow.expression;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression.And;
import dev.freshet.dataflow.expression.Expression.Call;
import dev.freshet.dataflow.expression.Expression.Case;
import dev.freshet.dataflow.expression.Expression.Cast;
import dev.freshet.dataflow.expression.Expression.Coalesce;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.In;
import dev.freshet.dataflow.expression.Expression.IsNull;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.expression.Expression.Not;
import dev.freshet.dataflow.expression.Expression.Or;
import dev.freshet.dataflow.expression.Expression.Parameter;
import dev.freshet.dataflow.expression.Expression.Quantified;
import dev.freshet.dataflow.expression.Expression.When;
import dev.freshet.dataflow.function.Casts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rewrites expressions, whatever their form. */
public final class Expressions {
    private Expressions() {}

    /** The direct operands, in the order in which they are written. */
    public static List<Expression> children(Expression expression) {
        List<Expression> children = new ArrayList<>();
        mapChildren(expression, child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** The same form over other operands, which must have the types of those they replace. */
    public static Expression mapChildren(Expression expression, UnaryOperator<Expression> change) {
        if (expression instanceof Call call) {
            return new Call(call.signature(), map(call.arguments(), change), call.type());
        } else if (expression instanceof Cast cast) {
            return new Cast(change.apply(cast.operand()), cast.type(), cast.explicit());
        } else if (expression instanceof Case choice) {
            List<When> branches = new ArrayList<>();
            for (When branch : choice.branches()) {
                branches.add(new When(change.apply(branch.condition()), change.apply(branch.result())));
            }
            return new Case(branches, change.apply(choice.otherwise()), choice.type());
        } else if (expression instanceof Coalesce coalesce) {
            return new Coalesce(map(coalesce.operands(), change), coalesce.type());
        } else if (expression instanceof And and) {
            return new And(map(and.operands(), change));
        } else if (expression instanceof Or or) {
            return new Or(map(or.operands(), change));
        } else if (expression instanceof Not not) {
            return new Not(change.apply(not.operand()));
        } else if (expression instanceof IsNull test) {
            return new IsNull(change.apply(test.operand()));
        } else if (expression instanceof In in) {
            return new In(change.apply(in.operand()), map(in.candidates(), change));
        } else if (expression instanceof Expression.Subquery subquery) {
            return new Expression.Subquery(subquery.use(), subquery.plan(), map(subquery.arguments(), change));
        } else if (expression instanceof Quantified test) {
            return new Quantified(
                    test.operator(), change.apply(test.operand()), change.apply(test.array()), test.all());
        }
        return expression;
    }

    /** Applies {@code change} to every part, operands first. What it returns is not visited again. */
    public static Expression rewrite(Expression expression, UnaryOperator<Expression> change) {
        return change.apply(mapChildren(expression, child -> rewrite(child, change)));
    }

    /** Visits the expression, then every part of it. */
    public static void walk(Expression expression, Consumer<Expression> visitor) {
        visitor.accept(expression);
        children(expression).forEach(child -> walk(child, visitor));
    }

    /** Whether the expression, or any part of it, passes the test. */
    public static boolean anyMatch(Expression expression, Predicate<Expression> test) {
        return test.test(expression) || children(expression).stream().anyMatch(child -> anyMatch(child, test));
    }

    /** The indexes of the columns that the expression reads. */
    public static BitSet columns(Expression expression) {
        BitSet columns = new BitSet();
        walk(expression, part -> {
            if (part instanceof ColumnRef column) {
                columns.set(column.index());
            }
        });
        return columns;
    }

    public static Expression remapColumns(Expression expression, IntUnaryOperator newIndex) {
        return rewrite(
                expression,
                part -> part instanceof ColumnRef column
                        ? new ColumnRef(newIndex.applyAsInt(column.index()), column.type())
                        : part);
    }

    /** Replaces each column by the expression at its index. */
    public static Expression substituteColumns(Expression expression, List<? extends Expression> columns) {
        return rewrite(expression, part -> part instanceof ColumnRef column ? columns.get(column.index()) : part);
    }

    /** Replaces each parameter by the literal at its index. */
    public static Expression bind(Expression expression, List<Literal> values) {
        return rewrite(expression, part -> part instanceof Parameter parameter ? values.get(parameter.index()) : part);
    }

    /** Replaces {@link Expression.Now} by a time, in microseconds since 1970. */
    public static Expression atTime(Expression expression, long time) {
        return rewrite(
                expression,
                part -> part instanceof Expression.Now
                        ? new Literal(
                                part.type(),
                                TextForm.of(part.type()).format(LongColumn.of(DateTimes.fromUnixMicros(time)), 0))
                        : part);
    }

    /** The conditions that must all be true for this one to be: none for TRUE. */
    public static List<Expression> conjuncts(Expression condition) {
        if (condition instanceof And and) {
            return and.operands().stream()
                    .flatMap(operand -> conjuncts(operand).stream())
                    .toList();
        }
        return condition.equals(Expression.TRUE) ? List.of() : List.of(condition);
    }

    /** A condition that passes the same rows, without any wrapping that turns its NULL into false. */
    public static Expression asFilter(Expression condition) {
        return condition instanceof Coalesce first
                        && first.operands().size() == 2
                        && first.operands().get(1).equals(Expression.FALSE)
                ? first.operands().get(0)
                : condition;
    }

    /** The inverse of {@link #conjuncts}. */
    public static Expression allOf(List<Expression> conditions) {
        return switch (conditions.size()) {
            case 0 -> Expression.TRUE;
            case 1 -> conditions.get(0);
            default -> new And(conditions);
        };
    }

    /**
     * What lies under any casts that change neither the stored values nor their order, such as varchar to text or
     * integer to bigint. A key on the result serves a comparison of the expression.
     */
    public static Expression withoutRelabeling(Expression expression) {
        return expression instanceof Cast cast && Casts.relabels(cast.operand().type(), cast.type())
                ? withoutRelabeling(cast.operand())
                : expression;
    }

    private static List<Expression> map(List<Expression> expressions, UnaryOperator<Expression> change) {
        List<Expression> changed = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            changed.add(change.apply(expression));
        }
        return changed;
    }
}
