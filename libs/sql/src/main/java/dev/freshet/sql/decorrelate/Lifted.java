package dev.freshet.sql.decorrelate;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plan whose uses of its arguments have all been lifted to its top: it is a filter and then a projection of rows that
 * are the same for all arguments. A plain join can then stand for the dependent one.
 */
record Lifted(Plan rows, List<Expression> conditions, List<Expression> outputs) {
    static Optional<Lifted> of(Plan plan) {
        if (!Captures.in(plan)) {
            return Optional.of(new Lifted(plan, List.of(), Plans.columns(plan)));
        } else if (plan instanceof Plan.Filter filter) {
            return of(filter.input()).flatMap(input -> input.filter(filter.condition()));
        } else if (plan instanceof Plan.Project project) {
            return of(project.input())
                    .flatMap(input -> input.inline(project.expressions())
                            .map(values -> new Lifted(input.rows, input.conditions, values)));
        } else if (plan instanceof Plan.Sort sort) {
            return of(sort.input());
        } else if (plan instanceof Plan.Limit limit) {
            return of(Equivalents.of(limit));
        } else if (plan instanceof Plan.Join join) {
            return of(join.left())
                    .flatMap(left -> join.kind() == JoinKind.INNER
                            ? of(join.right())
                                    .flatMap(right -> left.times(right).filter(join.condition()))
                            : left.leftOf(join));
        } else if (plan instanceof Plan.Let let && !Captures.in(let.value())) {
            return of(let.body())
                    .map(body ->
                            new Lifted(new Plan.Let(let.id(), let.value(), body.rows), body.conditions, body.outputs));
        } else if (plan instanceof Plan.Unary unary
                && Plans.groupColumns(plan).isPresent()
                && !Equivalents.isTotal(plan)
                && !Hazards.mayFailItself(plan)) {
            return of(unary.input()).flatMap(input -> input.grouped(unary));
        }
        return Optional.empty();
    }

    /** Joins these rows to those from which the arguments come. */
    Plan joinTo(Plan left, List<Expression> arguments, JoinKind kind) {
        int width = Plans.width(left);
        UnaryOperator<Expression> resolve = expression -> Captures.resolve(expression, width, arguments::get);
        // Beside a row with no match, only a column is NULL by itself.
        boolean marks = kind == JoinKind.LEFT && !outputs.stream().allMatch(Expression.ColumnRef.class::isInstance);
        Plan joined = kind == JoinKind.INNER && rows.equals(Plans.ONE_ROW)
                ? Plans.filter(left, Plans.map(conditions, resolve))
                : Plans.join(
                        left,
                        marks ? Plans.extend(rows, List.of(Expression.TRUE)) : rows,
                        kind,
                        Plans.map(conditions, resolve));
        if (!kind.showsRight()) {
            return joined;
        }
        Expression matched = new Expression.ColumnRef(width + Plans.width(rows), Type.BOOLEAN);
        List<Expression> values = Plans.map(
                outputs,
                output -> marks && !(output instanceof Expression.ColumnRef)
                        ? Conditions.onlyIf(matched, resolve.apply(output))
                        : resolve.apply(output));
        return Plans.project(joined, Plans.concat(Plans.columns(left), values));
    }

    private Optional<Lifted> filter(Expression condition) {
        return inline(Expressions.conjuncts(condition))
                .map(more -> new Lifted(
                        rows,
                        Plans.concat(
                                conditions,
                                more.stream()
                                        .flatMap(each -> Expressions.conjuncts(each).stream())
                                        .toList()),
                        outputs));
    }

    private Lifted times(Lifted right) {
        int width = Plans.width(rows);
        UnaryOperator<Expression> shift = expression -> Plans.shift(expression, width);
        return new Lifted(
                Plans.join(rows, right.rows, JoinKind.INNER, List.of()),
                Plans.concat(conditions, Plans.map(right.conditions, shift)),
                Plans.concat(outputs, Plans.map(right.outputs, shift)));
    }

    /** As the left side of a join that treats each of its rows on its own. */
    private Optional<Lifted> leftOf(Plan.Join join) {
        if (join.kind() == JoinKind.FULL || Captures.in(join.right())) {
            return Optional.empty();
        }
        Lifted both = times(new Lifted(join.right(), List.of(), Plans.columns(join.right())));
        return both.inline(Expressions.conjuncts(join.condition()))
                .filter(on -> on.stream().allMatch(Lifted::suitsEveryRow))
                .map(on -> new Lifted(
                        Plans.join(rows, join.right(), join.kind(), on),
                        conditions,
                        join.kind().showsRight() ? both.outputs : outputs));
    }

    /** Under an operator on groups: what the arguments are equated with becomes part of its key. */
    private Optional<Lifted> grouped(Plan.Unary operator) {
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        List<Expression> keys = new ArrayList<>();
        for (Expression condition : conditions) {
            Optional<Comparison> key = Comparison.match(condition).stream()
                    .flatMap(match -> Stream.of(match, match.mirrored()))
                    .filter(match -> suitsEveryRow(match.left())
                            && Expressions.columns(match.right()).isEmpty())
                    .findFirst();
            if (suitsEveryRow(condition)) {
                below.add(condition);
            } else if (Expressions.columns(condition).isEmpty()) {
                above.add(condition);
            } else if (key.isPresent()) {
                Expression value = key.get().left();
                above.add(key.get()
                        .withLeft(new Expression.ColumnRef(keys.size(), value.type()))
                        .condition());
                keys.add(value);
            } else {
                return Optional.empty();
            }
        }
        List<Expression> values = new ArrayList<>(outputs);
        if (operator instanceof Plan.Reduce) {
            List<Integer> read = Plans.columnsRead(operator);
            IntStream.range(0, values.size())
                    .filter(column -> !read.contains(column))
                    .forEach(column -> values.set(
                            column, Conditions.nullOf(values.get(column).type())));
        }
        if (!values.stream().allMatch(Lifted::suitsEveryRow)) {
            return Optional.empty();
        }
        Plan perKey = Captures.perKey(
                operator, Plans.project(Plans.filter(rows, below), Plans.concat(keys, values)), keys.size());
        return Optional.of(new Lifted(perKey, above, Plans.columns(perKey).subList(keys.size(), Plans.width(perKey))));
    }

    /** Whether it can be computed even for rows that no argument asks for. */
    private static boolean suitsEveryRow(Expression expression) {
        return !Captures.in(expression) && !Hazards.mayFail(expression);
    }

    private Optional<List<Expression>> inline(List<Expression> expressions) {
        return Conditions.inlineAll(expressions, outputs);
    }
}
