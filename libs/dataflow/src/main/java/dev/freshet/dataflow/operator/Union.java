package dev.freshet.dataflow.operator;

import java.util.List;

/** The rows of each input in turn. */
public final class Union implements Operator {
    private final List<Operator> inputs;

    public Union(List<Operator> inputs) {
        this.inputs = List.copyOf(inputs);
    }

    @Override
    public Rows open(Step step) {
        return Rows.concat(inputs.iterator(), input -> input.open(step));
    }

    @Override
    public long estimatedRows(Step step) {
        return inputs.stream().mapToLong(input -> input.estimatedRows(step)).sum();
    }
}
