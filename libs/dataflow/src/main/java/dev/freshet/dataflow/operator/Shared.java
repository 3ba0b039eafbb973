package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import java.util.List;

/** An input with several consumers. It runs once in a step, when the first of them asks. */
public final class Shared implements Operator {
    private final Operator input;
    private final RowOrder order;

    public Shared(Operator input, List<Type> types) {
        this.input = input;
        this.order = RowOrder.of(types, List.of());
    }

    @Override
    public Rows open(Step step) {
        return Rows.of(step.once(this, () -> step.collect(input.open(step), order)));
    }

    @Override
    public long estimatedRows(Step step) {
        return input.estimatedRows(step);
    }
}
