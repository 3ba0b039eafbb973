package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A tree of inner joins, with the filters and picks of columns among them, as one flat product. Columns are numbered
 * through all the inputs in turn.
 */
final class JoinGraph {
    private final List<Plan> inputs = new ArrayList<>();
    private final List<Integer> firstColumns = new ArrayList<>();
    private final List<Integer> inputOfColumn = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();
    private final List<Integer> outputs;

    /** Takes a tree apart, and rewrites each input on the way. */
    JoinGraph(Plan tree, UnaryOperator<Plan> rewriteInput) {
        this.outputs = add(tree, rewriteInput);
    }

    static boolean isJoinTree(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            return isJoinTree(filter.input());
        }
        if (plan instanceof Plan.Project project) {
            return Plans.onlyPicksColumns(project) && isJoinTree(project.input());
        }
        return plan instanceof Plan.Join join && join.kind() == JoinKind.INNER;
    }

    /** The inputs, each with its own filter. */
    List<Plan> inputs() {
        return inputs;
    }

    /** The conditions that were above a join. */
    List<Expression> conditions() {
        return conditions;
    }

    /** The columns that the tree gave. */
    List<Integer> outputs() {
        return outputs;
    }

    int firstColumn(int input) {
        return firstColumns.get(input);
    }

    int inputOf(int column) {
        return inputOfColumn.get(column);
    }

    BitSet inputsOf(Expression expression) {
        BitSet read = new BitSet();
        Expressions.columns(expression).stream().forEach(column -> read.set(inputOf(column)));
        return read;
    }

    /** Adds a subtree, and gives the graph's column for each of its own. */
    private List<Integer> add(Plan plan, UnaryOperator<Plan> rewriteInput) {
        if (!isJoinTree(plan)) {
            int first = inputOfColumn.size();
            inputOfColumn.addAll(Collections.nCopies(plan.types().size(), inputs.size()));
            firstColumns.add(first);
            inputs.add(rewriteInput.apply(plan));
            return Plans.range(first, inputOfColumn.size());
        }
        List<Integer> columns = new ArrayList<>();
        plan.inputs().forEach(input -> columns.addAll(add(input, rewriteInput)));
        if (plan instanceof Plan.Filter filter) {
            conditions.addAll(Expressions.conjuncts(Expressions.remapColumns(filter.condition(), columns::get)));
        }
        if (plan instanceof Plan.Project project) {
            return project.expressions().stream()
                    .map(pick -> columns.get(((Expression.ColumnRef) pick).index()))
                    .toList();
        }
        return columns;
    }
}
