package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.expression.Outcome;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shape of one reduction's state rows, and how its output is read from them. */
public final class Grouping {
    private static final Batch NO_ERRORS = new BatchBuilder(RowError.TYPES, 0).build();

    final List<Type> inputTypes;
    /** The input columns that are counted or summed. Aggregates of one column share an accumulator. */
    final List<Integer> accumulated;

    private final List<Integer> groupColumns;
    private final List<Aggregate> aggregates;
    private final List<Aggregate> extremes;
    private final List<ValueOrder> extremeOrders;
    private final List<Integer> summed;
    private final List<Type> outputTypes;
    private final List<Type> keyTypes;
    private final RowOrder stateOrder;

    public Grouping(Plan.Reduce plan) {
        inputTypes = plan.input().types();
        outputTypes = plan.types();
        groupColumns = plan.groupColumns();
        aggregates = plan.aggregates();
        extremes = aggregates.stream().filter(Grouping::isExtreme).distinct().toList();
        extremeOrders = extremes.stream()
                .map(extreme -> ValueOrder.of(inputTypes.get(extreme.column())))
                .toList();
        List<Aggregate> others = aggregates.stream()
                .filter(aggregate -> !isExtreme(aggregate) && aggregate.column() >= 0)
                .toList();
        accumulated = others.stream().map(Aggregate::column).distinct().toList();
        summed = others.stream()
                .filter(aggregate -> aggregate.function() != AggregateFunction.COUNT)
                .map(Aggregate::column)
                .toList();
        keyTypes = outputTypes.subList(0, groupColumns.size());
        List<Type> stateTypes = new ArrayList<>(keyTypes);
        stateTypes.add(Type.BYTEA);
        extremes.forEach(extreme -> stateTypes.add(inputTypes.get(extreme.column())));
        stateOrder = RowOrder.of(
                stateTypes, IntStream.range(0, keyTypes.size()).boxed().toList());
    }

    /** The input's columns that make the key. */
    public List<Integer> groupColumns() {
        return groupColumns;
    }

    public List<Type> keyTypes() {
        return keyTypes;
    }

    /** State rows, by their key. */
    public RowOrder stateOrder() {
        return stateOrder;
    }

    /** Each distinct min and max. */
    public List<Aggregate> extremes() {
        return extremes;
    }

    /** Where a state row holds the value of one of the {@link #extremes()}. */
    public int extremeColumn(int index) {
        return keyTypes.size() + 1 + index;
    }

    /** How the values of one of the {@link #extremes()} compare. */
    public ValueOrder extremeOrder(int index) {
        return extremeOrders.get(index);
    }

    /** The output row of each state row, with the same diff, or else its error. */
    public Outcome results(Batch states) {
        Groups groups = new Groups(this);
        groups.addEach(states);
        @Nullable RowError[] failures = new RowError[states.size()];
        List<Column> columns = new ArrayList<>(states.columns().subList(0, keyTypes.size()));
        for (Aggregate aggregate : aggregates) {
            if (isExtreme(aggregate)) {
                columns.add(states.column(extremeColumn(extremes.indexOf(aggregate))));
                continue;
            }
            ColumnBuilder results =
                    ColumnBuilder.of(outputTypes.get(columns.size()).layout(), states.size());
            int accumulator = accumulated.indexOf(aggregate.column());
            for (int group = 0; group < states.size(); group++) {
                try {
                    groups.appendResult(aggregate.function(), accumulator, group, results);
                } catch (FreshetException failure) {
                    results.appendNull();
                    failures[group] = failures[group] == null ? RowError.of(failure) : failures[group];
                }
            }
            columns.add(results.build());
        }
        return withoutFailures(states.withColumns(columns), failures);
    }

    Accumulator newAccumulator(int index) {
        int column = accumulated.get(index);
        return summed.contains(column) ? Sum.of(inputTypes.get(column)) : new Count();
    }

    Extremes newExtremes(int index) {
        Aggregate extreme = extremes.get(index);
        return new Extremes(
                inputTypes.get(extreme.column()),
                extremeOrders.get(index),
                extreme.function() == AggregateFunction.MAX);
    }

    private static Outcome withoutFailures(Batch rows, @Nullable RowError[] failures) {
        BatchBuilder errors = null;
        int[] survivors = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            RowError failure = failures[row];
            if (failure == null) {
                survivors[count++] = row;
            } else {
                errors = errors == null ? new BatchBuilder(RowError.TYPES, 1) : errors;
                failure.appendTo(errors, rows.diff(row));
            }
        }
        return errors == null
                ? new Outcome(rows, NO_ERRORS)
                : new Outcome(rows.gather(survivors, count), errors.build());
    }

    private static boolean isExtreme(Aggregate aggregate) {
        return aggregate.function() == AggregateFunction.MIN || aggregate.function() == AggregateFunction.MAX;
    }
}
