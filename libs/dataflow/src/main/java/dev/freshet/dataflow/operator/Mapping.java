package dev.freshet.dataflow.operator;

import dev.freshet.columns.vector.Batch;
import java.util.function.BiFunction;

/** Changes each batch on its own, and so needs no state. It keeps the order of the rows. */
public final class Mapping implements Operator {
    private final Operator input;
    private final BiFunction<Batch, Step, Batch> change;

    public Mapping(Operator input, BiFunction<Batch, Step, Batch> change) {
        this.input = input;
        this.change = change;
    }

    @Override
    public Rows open(Step step) {
        return over(input.open(step), change, step);
    }

    @Override
    public long estimatedRows(Step step) {
        return input.estimatedRows(step);
    }

    public static Rows over(Rows rows, BiFunction<Batch, Step, Batch> change, Step step) {
        return () -> {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                Batch changed = change.apply(batch, step);
                if (!changed.isEmpty()) {
                    return changed;
                }
            }
            return null;
        };
    }
}
