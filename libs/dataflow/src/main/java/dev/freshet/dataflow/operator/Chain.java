package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.expression.ComparisonSymbols;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, seen as filters and projections over something else.
 *
 * @param stages each a {@link Plan.Filter} or a {@link Plan.Project}, the one next to the source first
 */
public record Chain(Plan source, List<Plan> stages) {
    /** What {@link #sourceColumn} gives for a column that is computed. */
    public static final int COMPUTED = -1;

    public static Chain of(Plan plan) {
        List<Plan> stages = new ArrayList<>();
        Plan source = plan;
        while (source instanceof Plan.Filter || source instanceof Plan.Project) {
            stages.add(0, source);
            source = source.inputs().get(0);
        }
        return new Chain(source, stages);
    }

    /** The source's column that an output column repeats, with the same values in the same order. */
    public int sourceColumn(int outputColumn) {
        int column = outputColumn;
        for (int index = stages.size() - 1; index >= 0; index--) {
            if (stages.get(index) instanceof Plan.Project project) {
                Expression origin =
                        Expressions.withoutRelabeling(project.expressions().get(column));
                if (!(origin instanceof Expression.ColumnRef reference)) {
                    return COMPUTED;
                }
                column = reference.index();
            }
        }
        return column;
    }

    /** The source's columns that it gives, if all that it does is to pick them. */
    @Nullable
    List<Integer> pickedColumns() {
        if (stages.size() != 1 || !(stages.get(0) instanceof Plan.Project project)) {
            return null;
        }
        List<Integer> picked = new ArrayList<>();
        for (Expression expression : project.expressions()) {
            if (!(expression instanceof Expression.ColumnRef reference)) {
                return null;
            }
            picked.add(reference.index());
        }
        return picked;
    }

    boolean filters() {
        return stages.stream().anyMatch(Plan.Filter.class::isInstance);
    }

    /** False only if no row can cause an error. */
    public boolean mayFail() {
        return stages.stream()
                .flatMap(stage -> expressions(stage).stream())
                .anyMatch(expression -> Expressions.anyMatch(expression, Chain::mayFailItself));
    }

    static List<Expression> expressions(Plan stage) {
        return stage instanceof Plan.Filter filter ? List.of(filter.condition()) : ((Plan.Project) stage).expressions();
    }

    private static boolean mayFailItself(Expression part) {
        if (part instanceof Expression.Call call) {
            return !ComparisonSymbols.contains(call.name());
        }
        if (part instanceof Expression.Cast cast) {
            return !Casts.relabels(cast.operand().type(), cast.type());
        }
        return part instanceof Expression.Quantified;
    }
}
