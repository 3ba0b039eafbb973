package dev.freshet.dataflow.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FixedPointTest {
    private static final int ROWS = 3;

    private static final Map<String, BinaryOperator<BigDecimal>> ARITHMETIC =
            Map.of("+", BigDecimal::add, "-", BigDecimal::subtract, "*", BigDecimal::multiply);

    @Property(seed = "1", tries = 3000)
    void columnsOfOneScaleAreExactOnBothSidesOfALongsLimits(@ForAll long seed) {
        Random random = new Random(seed);
        NumericColumn left = column(random);
        NumericColumn right = column(random);
        int rowCount = Math.max(left.size(), right.size());

        for (int row = 0; row < rowCount; row++) {
            BigDecimal first = left.copyDecimal(row & Kernel.rowMask(left));
            BigDecimal second = right.copyDecimal(row & Kernel.rowMask(right));
            for (String operator : ARITHMETIC.keySet()) {
                assertThat(((NumericColumn) apply(operator, left, right, rowCount)).copyDecimal(row))
                        .as("%s %s %s", first, operator, second)
                        .isEqualTo(ARITHMETIC.get(operator).apply(first, second));
            }
            for (String operator : List.of("<", "=", ">")) {
                assertThat(((LongColumn) apply(operator, left, right, rowCount)).get(row) != 0)
                        .as("%s %s %s", first, operator, second)
                        .isEqualTo(first.compareTo(second) == "<=>".indexOf(operator) - 1);
            }
        }
    }

    /** Values next to one power of two, or a single one that stands for every row. */
    private static NumericColumn column(Random random) {
        long power = 1L << (random.nextBoolean() ? random.nextInt(61, 64) : random.nextInt(64));
        long[] digits = random.longs(random.nextBoolean() ? 1 : ROWS, -1, 2)
                .map(step -> (random.nextBoolean() ? power : -power) + step)
                .toArray();
        return NumericColumn.ofScale(digits, random.nextBoolean() ? 2 : random.nextInt(22));
    }

    private static Column apply(String operator, Column left, Column right, int rowCount) {
        Signature signature = new Signature(operator, List.of(Slots.NUMERIC, Slots.NUMERIC), false);
        return Registry.kernel(signature, List.of(Type.NUMERIC, Type.NUMERIC))
                .apply(new Column[] {left, right}, rowCount, new Failures(rowCount));
    }
}
