package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Binds UNION, INTERSECT and EXCEPT. The last two count each row's copies on either side, and compare the counts. */
final class SetOperations {
    private static final Expression ZERO = new Expression.Literal(Type.BIGINT, "0");

    private SetOperations() {}

    static Output bind(Query.SetOperation operation, Environment environment) {
        environment.context().countOperator(operation.position());
        List<Output> operands = new ArrayList<>();
        for (Query operand : operation.operands()) {
            boolean mayRecur = !operation.all()
                    && (operation.operator() == Query.SetOperator.INTERSECT
                            || (operation.operator() == Query.SetOperator.EXCEPT && operands.isEmpty()));
            operands.add(QueryBinder.bind(
                    operand,
                    mayRecur
                            ? environment
                            : environment.outsideRecursion(operation.operator().name())));
        }
        return combine(operation, operands);
    }

    static Output combine(Query.SetOperation operation, List<Output> operands) {
        List<Field> fields = commonFields(operation, operands);
        List<Plan> inputs = operands.stream()
                .map(operand -> operand.convertedTo(Field.types(fields)))
                .toList();
        Plan plan;
        if (operation.operator() != Query.SetOperator.UNION) {
            plan = compare(operation, inputs.get(0), inputs.get(1));
        } else {
            plan = operation.all()
                    ? new Plan.Union(inputs)
                    : new Plan.Reduce(new Plan.Union(inputs), Projection.firstColumns(fields.size()), List.of());
        }
        return outputOf(plan, fields, operands);
    }

    /** The rows of a plan that combines the operands. To name one of its fields names that of each. */
    static Output outputOf(Plan plan, List<Field> fields, List<Output> operands) {
        Map<Integer, Runnable> whenNamed = operands.stream()
                .flatMap(operand -> operand.whenNamed().entrySet().stream())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> () -> {
                    one.run();
                    other.run();
                }));
        return new Output(plan, fields, operands.get(0).positions(), List.of(), Map.of(), whenNamed);
    }

    /** The first operand's names, with the types that all operands convert to. */
    static List<Field> commonFields(Query.SetOperation operation, List<Output> operands) {
        String name = operation.operator().name();
        List<Field> first = operands.get(0).fields();
        if (operands.stream().anyMatch(operand -> operand.fields().size() != first.size())) {
            throw Problems.invalid(
                    operation.position(), "each " + name + " query must have the same number of columns");
        }
        boolean compares = operation.operator() != Query.SetOperator.UNION || !operation.all();
        if (compares && first.isEmpty()) {
            throw Problems.unsupported(operation.position(), name + " of queries with no columns");
        }
        List<Field> fields = new ArrayList<>();
        for (int column : Projection.firstColumns(first.size())) {
            int position = operands.get(operands.size() - 1).positions().get(column);
            List<Optional<Type>> types = operands.stream()
                    .map(operand -> Optional.of(operand.fields().get(column).type())
                            .filter(type -> !operand.literals().containsKey(column)))
                    .toList();
            Type type = commonType(name, types, position);
            if (compares) {
                Problems.requireOrdered(type, name, position);
            }
            fields.add(new Field(first.get(column).name(), type));
        }
        return fields;
    }

    /** An absent type is that of an untyped literal. */
    static Type commonType(String construct, List<Optional<Type>> types, int position) {
        List<Type> known = types.stream().flatMap(Optional::stream).toList();
        Type common = Problems.locating(position, () -> Types.common(construct, known));
        return known.size() == types.size() ? common : common.unconstrained();
    }

    private static Plan compare(Query.SetOperation operation, Plan left, Plan right) {
        int width = left.types().size();
        Plan tagged = new Plan.Union(List.of(tag(left, 1, 0), tag(right, 0, 1)));
        Plan counted = new Plan.Reduce(
                tagged,
                Projection.firstColumns(width),
                List.of(new Aggregate(AggregateFunction.SUM, width), new Aggregate(AggregateFunction.SUM, width + 1)));
        Expression inLeft = new ColumnRef(width, Type.BIGINT);
        Expression inRight = new ColumnRef(width + 1, Type.BIGINT);
        boolean intersect = operation.operator() == Query.SetOperator.INTERSECT;
        if (!operation.all()) {
            return new Plan.Filter(
                    counted,
                    new Expression.And(List.of(
                            Formulas.operator(">", inLeft, ZERO),
                            Formulas.operator(intersect ? ">" : "=", inRight, ZERO))));
        }
        Projection copies = new Projection(Projection.columns(left.types()), UnaryOperator.identity());
        int count = copies.add(
                intersect
                        ? Typing.extreme(false, List.of(Operand.of(inLeft), Operand.of(inRight)))
                        : Formulas.operator("-", inLeft, inRight));
        return new Plan.Repeat(copies.over(counted), count);
    }

    private static Plan tag(Plan rows, int left, int right) {
        List<Expression> values = new ArrayList<>(Projection.columns(rows.types()));
        values.add(Formulas.integer(left));
        values.add(Formulas.integer(right));
        return new Plan.Project(rows, values);
    }
}
