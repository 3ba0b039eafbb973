package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.BytesColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** For each group, the exact part of its sum that did not fit in primitives. Few groups have one. */
final class Remainders {
    private @Nullable BigDecimal[] values = {};

    @Nullable
    BigDecimal of(int group) {
        return group < values.length ? values[group] : null;
    }

    BigDecimal orZero(int group) {
        return Objects.requireNonNullElse(of(group), BigDecimal.ZERO);
    }

    void add(int group, BigDecimal value, long copies) {
        if (group >= values.length) {
            values = Arrays.copyOf(values, 2 * group + 1);
        }
        BigDecimal added = value.multiply(BigDecimal.valueOf(copies));
        BigDecimal known = values[group];
        values[group] = known == null ? added : known.add(added);
    }

    void write(int group, BytesColumn.Builder out) {
        PackedState.writeDecimal(of(group), out);
    }

    void read(int group, PackedState in, long copies) {
        BigDecimal value = in.readDecimal();
        if (value != null) {
            add(group, value, copies);
        }
    }
}
