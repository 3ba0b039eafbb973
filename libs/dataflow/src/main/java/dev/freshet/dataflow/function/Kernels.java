package dev.freshet.dataflow.function;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes kernels from functions of one row. Such a function gives exactly one value, or fails its row by throwing a
 * {@link FreshetException} before it has. Unless a method says otherwise, a NULL argument gives NULL without a call.
 */
final class Kernels {
    static final Kernel IDENTITY = (arguments, rowCount, failures) -> arguments[0];

    private Kernels() {}

    static Kernel unary(LongUnaryOperator function) {
        Kernel binary = binary((value, same) -> function.applyAsLong(value));
        return (arguments, rowCount, failures) ->
                binary.apply(new Column[] {arguments[0], arguments[0]}, rowCount, failures);
    }

    static Kernel binary(LongBinaryOperator function) {
        return (arguments, rowCount, failures) -> {
            long[] left = ((LongColumn) arguments[0]).values();
            long[] right = ((LongColumn) arguments[1]).values();
            int leftMask = Kernel.rowMask(arguments[0]);
            int rightMask = Kernel.rowMask(arguments[1]);
            boolean[] nulls = anyNull(arguments, rowCount);
            long[] results = new long[rowCount];
            for (int row = 0; row < rowCount; row++) {
                if (nulls != null && nulls[row]) {
                    continue;
                }
                try {
                    results[row] = function.applyAsLong(left[row & leftMask], right[row & rightMask]);
                } catch (FreshetException failure) {
                    failures.add(row, RowError.of(failure));
                    nulls = nulls == null ? new boolean[rowCount] : nulls;
                    nulls[row] = true;
                }
            }
            return new LongColumn(results, nulls, rowCount);
        };
    }

    static Kernel toLong(ToLongFunction<Row> function) {
        return strict(Layout.LONG, (row, out) -> ((LongColumn.Builder) out).appendLong(function.applyAsLong(row)));
    }

    static Kernel toBoolean(Predicate<Row> function) {
        return strict(Layout.LONG, (row, out) -> ((LongColumn.Builder) out).appendLong(function.test(row) ? 1 : 0));
    }

    static Kernel toInterval(Function<Row, Interval> function) {
        return strict(Layout.BYTES, (row, out) -> function.apply(row).appendTo(out));
    }

    static Kernel toBytes(BiConsumer<Row, BytesColumn.Builder> function) {
        return strict(Layout.BYTES, (row, out) -> function.accept(row, (BytesColumn.Builder) out));
    }

    static Kernel toText(Function<Row, String> function) {
        return toBytea(row -> function.apply(row).getBytes(StandardCharsets.UTF_8));
    }

    static Kernel toBytea(Function<Row, byte[]> function) {
        return toBytes((row, out) -> {
            byte[] bytes = function.apply(row);
            Sizes.checkValue(bytes.length);
            out.appendBytes(bytes, 0, bytes.length);
        });
    }

    static Kernel toNumeric(BiConsumer<Row, NumericColumn.Builder> function) {
        return strict(Layout.NUMERIC, (row, out) -> function.accept(row, (NumericColumn.Builder) out));
    }

    static Kernel strict(Layout result, BiConsumer<Row, ColumnBuilder> function) {
        return (arguments, rowCount, failures) ->
                eachRow(result, function, arguments, anyNull(arguments, rowCount), rowCount, failures);
    }

    /** The function is called for NULL arguments too. */
    static Kernel seeingNulls(Layout result, BiConsumer<Row, ColumnBuilder> function) {
        return (arguments, rowCount, failures) -> eachRow(result, function, arguments, null, rowCount, failures);
    }

    /** The kernel with its two arguments exchanged. */
    static Kernel swapped(Kernel kernel) {
        return (arguments, rowCount, failures) ->
                kernel.apply(new Column[] {arguments[1], arguments[0]}, rowCount, failures);
    }

    /** Applies {@code second} to the result of {@code first}. */
    static Kernel chain(Kernel first, Kernel second) {
        return (arguments, rowCount, failures) ->
                second.apply(new Column[] {first.apply(arguments, rowCount, failures)}, rowCount, failures);
    }

    /** A new mask of the rows in which some argument is NULL; absent if no argument has a mask. */
    static boolean @Nullable [] anyNull(Column[] arguments, int rowCount) {
        boolean[] union = null;
        for (Column argument : arguments) {
            boolean[] nulls = argument.nulls();
            if (nulls != null) {
                union = union == null ? new boolean[rowCount] : union;
                int mask = Kernel.rowMask(argument);
                for (int row = 0; row < rowCount; row++) {
                    union[row] |= nulls[row & mask];
                }
            }
        }
        return union;
    }

    private static Column eachRow(
            Layout result,
            BiConsumer<Row, ColumnBuilder> function,
            Column[] arguments,
            boolean @Nullable [] skipped,
            int rowCount,
            Failures failures) {
        ColumnBuilder out = ColumnBuilder.of(result, rowCount);
        Row cursor = new Row(arguments);
        for (int row = 0; row < rowCount; row++) {
            if (skipped != null && skipped[row]) {
                out.appendNull();
                continue;
            }
            Sizes.checkColumn(out);
            cursor.moveTo(row);
            try {
                function.accept(cursor, out);
            } catch (FreshetException failure) {
                failures.add(row, RowError.of(failure));
                out.appendNull();
            }
        }
        return out.build();
    }
}
