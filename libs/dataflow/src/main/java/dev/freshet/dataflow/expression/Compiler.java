package dev.freshet.dataflow.expression;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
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
import dev.freshet.dataflow.expression.Expression.Quantified;
import dev.freshet.dataflow.function.CastKernels;
import dev.freshet.dataflow.function.Kernel;
import dev.freshet.dataflow.function.Predicates;
import dev.freshet.dataflow.function.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Turns an expression into the nodes that evaluate it. Constant parts are computed here, once. */
final class Compiler {
    private Compiler() {}

    static Node compile(Expression expression) {
        return compile(expression, Compiler::compile);
    }

    /** Compiles the outermost step, and leaves its operands to {@code compiler}. */
    static Node compile(Expression expression, Function<Expression, Node> compiler) {
        if (expression instanceof ColumnRef column) {
            return scope -> scope.column(column.index());
        }
        if (expression instanceof Literal literal) {
            return new ConstantNode(Constants.column(literal));
        }
        List<Node> operands = new ArrayList<>();
        for (Expression child : Expressions.children(expression)) {
            operands.add(compiler.apply(child));
        }
        Node node = combine(expression, operands);
        if (!allConstant(operands)) {
            return node;
        }
        Scope scope = Scope.of(Constants.ONE_ROW);
        Column value = node.evaluate(scope);
        // A constant that fails is an error only of the rows that reach it.
        return scope.failures().isEmpty() ? new ConstantNode(value) : node;
    }

    private static Node combine(Expression expression, List<Node> operands) {
        if (expression instanceof Call call) {
            List<Type> types = call.arguments().stream().map(Expression::type).toList();
            return apply(Registry.kernel(call.signature(), types), operands);
        } else if (expression instanceof Cast cast) {
            return apply(CastKernels.of(cast.operand().type(), cast.type(), cast.explicit()), operands);
        } else if (expression instanceof Case) {
            return new CaseNode(operands, expression.type().layout());
        } else if (expression instanceof Coalesce) {
            return new CoalesceNode(operands, expression.type().layout());
        } else if (expression instanceof And) {
            return JunctionNode.and(operands);
        } else if (expression instanceof Or) {
            return JunctionNode.or(operands);
        } else if (expression instanceof Not) {
            return apply(Predicates.NOT, operands);
        } else if (expression instanceof IsNull) {
            return apply(Predicates.IS_NULL, operands);
        } else if (expression instanceof In in) {
            return membership(in.operand().type(), operands.get(0), operands.subList(1, operands.size()));
        } else if (expression instanceof Quantified test) {
            return quantified(test, operands.get(0), operands.get(1));
        }
        throw new IllegalArgumentException("not bound to a value: " + expression);
    }

    private static Node membership(Type type, Node operand, List<Node> candidates) {
        if (!allConstant(candidates)) {
            return JunctionNode.anyEqual(Predicates.equal(type), operand, candidates);
        }
        ColumnBuilder values = ColumnBuilder.of(type.layout(), candidates.size());
        for (Node candidate : candidates) {
            values.append(((ConstantNode) candidate).value(), 0);
        }
        return apply(Predicates.memberOf(type, values.build()), List.of(operand));
    }

    private static Node quantified(Quantified test, Node operand, Node array) {
        Type arrayType = test.array().type();
        boolean isMembership = test.operator().name().equals(test.all() ? "<>" : "=");
        if (isMembership
                && array instanceof ConstantNode constant
                && !constant.value().isNull(0)) {
            Column elements = new ArrayForm(arrayType).read(constant.value(), 0).elements();
            Node member = apply(Predicates.memberOf(arrayType.elementType(), elements), List.of(operand));
            return test.all() ? apply(Predicates.NOT, List.of(member)) : member;
        }
        Kernel operator =
                Registry.kernel(test.operator(), List.of(test.operand().type(), arrayType.elementType()));
        return apply(Predicates.quantified(operator, arrayType, test.all()), List.of(operand, array));
    }

    private static Node apply(Kernel kernel, List<Node> operands) {
        return scope -> {
            Column[] arguments = new Column[operands.size()];
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = operands.get(index).evaluate(scope);
            }
            return kernel.apply(arguments, scope.rowCount(), scope.failures());
        };
    }

    private static boolean allConstant(List<Node> nodes) {
        return nodes.stream().allMatch(ConstantNode.class::isInstance);
    }
}
