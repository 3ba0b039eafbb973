package dev.freshet.dataflow.operator;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Outcome;
import dev.freshet.dataflow.expression.Selector;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A {@link Chain}'s stages, compiled. They see only the source's columns that they need, so a filter copies no others. */
public final class Pipeline {
    private final List<Integer> sourceColumns;
    private final List<Function<Batch, Outcome>> stages = new ArrayList<>();

    /**
     * @param bind replaces an expression's parameters
     * @param tagged whether each batch has one more column, of longs, which is carried through as the last
     */
    public Pipeline(Chain chain, UnaryOperator<Expression> bind, boolean tagged) {
        sourceColumns = neededColumns(chain);
        int width = sourceColumns.size();
        boolean projected = false;
        for (Plan stage : chain.stages()) {
            List<Expression> expressions = new ArrayList<>();
            for (Expression expression : Chain.expressions(stage)) {
                Expression bound = bind.apply(expression);
                expressions.add(projected ? bound : Expressions.remapColumns(bound, sourceColumns::indexOf));
            }
            if (stage instanceof Plan.Filter) {
                stages.add(Selector.of(expressions.get(0))::filter);
            } else {
                Expression tag = new Expression.ColumnRef(width, Type.BIGINT);
                width = expressions.size();
                projected = true;
                if (tagged) {
                    expressions.add(tag);
                }
                stages.add(Evaluator.of(expressions)::project);
            }
        }
    }

    public List<Integer> sourceColumns() {
        return sourceColumns;
    }

    /** Applies the stages to whole rows of the source. */
    public Batch apply(Batch source, Step step) {
        return applyToNeeded(source.project(sourceColumns), step::fail);
    }

    /** Applies the stages to rows that have only the {@link #sourceColumns()}. An empty result may have any columns. */
    public Batch applyToNeeded(Batch needed, Consumer<Batch> errors) {
        Batch rows = needed;
        for (int index = 0; index < stages.size() && !rows.isEmpty(); index++) {
            Outcome outcome = stages.get(index).apply(rows);
            errors.accept(outcome.errors());
            rows = outcome.rows();
        }
        return rows;
    }

    private static List<Integer> neededColumns(Chain chain) {
        BitSet needed = new BitSet();
        for (Plan stage : chain.stages()) {
            Chain.expressions(stage).forEach(expression -> needed.or(Expressions.columns(expression)));
            if (stage instanceof Plan.Project) {
                return needed.stream().boxed().toList();
            }
        }
        needed.set(0, chain.source().types().size());
        return needed.stream().boxed().toList();
    }
}
