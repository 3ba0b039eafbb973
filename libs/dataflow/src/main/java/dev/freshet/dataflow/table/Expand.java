package dev.freshet.dataflow.table;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Plan.Expand}. */
public final class Expand implements Operator {
    /** How many rows a function is guessed to give. */
    private static final int FAN_OUT = 10;

    private final Plan.Expand plan;
    private final Operator input;
    private final List<Evaluator> arguments;
    private final List<TableFunctions.Generator> generators;
    private final BitSet wanted;

    /**
     * Input columns that {@code consumer} never reads are given as NULL. Otherwise an array would be copied once for each of its elements.
     *
     * @param consumer the plan itself, or filters and projections over it
     */
    public Expand(Plan.Expand plan, Plan consumer, Wiring wiring) {
        this.plan = plan;
        this.input = wiring.compile(plan.input());
        this.arguments = plan.calls().stream()
                .map(call -> Evaluator.of(call.mapArguments(wiring::bind).arguments()))
                .toList();
        this.generators = plan.calls().stream()
                .map(call -> TableFunctions.generator(
                        call.name(),
                        call.arguments().stream().map(Expression::type).toList()))
                .toList();
        this.wanted = columnsRead(consumer);
    }

    @Override
    public Rows open(Step step) {
        Rows rows = input.open(step);
        return new Rows() {
            private Rows current = Rows.NONE;

            @Override
            public @Nullable Batch next() {
                Batch expanded = current.next();
                while (expanded == null) {
                    Batch batch = rows.next();
                    if (batch == null) {
                        return null;
                    }
                    step.touch(batch.size());
                    current = new Expansion(plan, carried(batch), calls(batch), step);
                    expanded = current.next();
                }
                return expanded;
            }
        };
    }

    @Override
    public long estimatedRows(Step step) {
        return Math.min(input.estimatedRows(step), Long.MAX_VALUE / FAN_OUT) * FAN_OUT;
    }

    private List<Expansion.Call> calls(Batch batch) {
        return IntStream.range(0, generators.size())
                .mapToObj(index -> {
                    Evaluator.Values values = arguments.get(index).evaluate(batch);
                    return new Expansion.Call(
                            generators.get(index),
                            values.columns().toArray(Column[]::new),
                            values.failures(),
                            plan.calls().get(index).columns().size());
                })
                .toList();
    }

    private Batch carried(Batch batch) {
        List<Column> columns = new ArrayList<>(batch.columns());
        for (int index = wanted.nextClearBit(0); index < columns.size(); index = wanted.nextClearBit(index + 1)) {
            ColumnBuilder nothing = columns.get(index).newBuilder(1);
            nothing.appendNull();
            columns.set(index, nothing.build().repeat(0, batch.size()));
        }
        return batch.withColumns(columns);
    }

    private static BitSet columnsRead(Plan consumer) {
        BitSet read = new BitSet();
        read.set(0, consumer.types().size());
        for (Plan stage = consumer; !(stage instanceof Plan.Expand); stage = ((Plan.Unary) stage).input()) {
            List<Expression> expressions;
            if (stage instanceof Plan.Project project) {
                read.clear();
                expressions = project.expressions();
            } else {
                expressions = List.of(((Plan.Filter) stage).condition());
            }
            expressions.forEach(expression -> read.or(Expressions.columns(expression)));
        }
        return read;
    }
}
