package dev.freshet.dataflow.function;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.util.stream.IntStream;

/** Kernels for the conditions that are forms of expression, and not calls. */
public final class Predicates {
    public static final Kernel NOT = Kernels.unary(value -> value ^ 1);
    public static final Kernel IS_NULL = (arguments, rowCount, failures) -> isNull(arguments[0]);

    private Predicates() {}

    public static Kernel equal(Type type) {
        return Comparisons.kernel(type, Comparisons.EQUAL);
    }

    /** Whether its one argument equals any of the candidates, in three-valued logic, by binary search. */
    public static Kernel memberOf(Type type, Column candidates) {
        if (candidates.size() == 0) {
            Column never = LongColumn.of(0);
            return (arguments, rowCount, failures) -> never;
        }
        ValueOrder order = Comparisons.order(type);
        int[] rows = IntStream.range(0, candidates.size())
                .filter(row -> !candidates.isNull(row))
                .boxed()
                .sorted((left, right) -> order.compare(candidates, left, candidates, right))
                .mapToInt(Integer::intValue)
                .toArray();
        Column sorted = candidates.gather(rows, rows.length);
        boolean holdsNull = rows.length < candidates.size();
        return Kernels.strict(Layout.LONG, (row, out) -> {
            boolean found = contains(order, sorted, row.column(0), row.index(0));
            append(found, !found && holdsNull, out);
        });
    }

    /** Applies the operator to its first argument and each element of its second. */
    public static Kernel quantified(Kernel operator, Type arrayType, boolean all) {
        ArrayForm form = new ArrayForm(arrayType);
        Remembered<Column> array = new Remembered<>(
                1, row -> form.read(row.column(1), row.index(1)).elements());
        return Kernels.seeingNulls(Layout.LONG, (row, out) -> {
            if (row.isNull(1)) {
                out.appendNull();
                return;
            }
            Column elements = array.at(row);
            Column value = row.column(0).copyRange(row.index(0), row.index(0) + 1);
            Failures failures = new Failures(elements.size());
            LongColumn verdicts =
                    (LongColumn) operator.apply(new Column[] {value, elements}, elements.size(), failures);
            int mask = Kernel.rowMask(verdicts);
            boolean sawNull = false;
            for (int index = 0; index < elements.size(); index++) {
                if (verdicts.isNull(index & mask)) {
                    sawNull = true;
                } else if ((verdicts.get(index & mask) != 0) != all) {
                    append(!all, false, out);
                    return;
                }
            }
            failures.throwFirst();
            append(all, sawNull, out);
        });
    }

    private static Column isNull(Column values) {
        long[] results = new long[values.size()];
        for (int row = 0; row < results.length; row++) {
            results[row] = values.isNull(row) ? 1 : 0;
        }
        return new LongColumn(results, null, results.length);
    }

    private static boolean contains(ValueOrder order, Column sorted, Column values, int row) {
        int low = 0;
        int high = sorted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int comparison = order.compare(sorted, middle, values, row);
            if (comparison == 0) {
                return true;
            } else if (comparison < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return false;
    }

    private static void append(boolean verdict, boolean unknown, ColumnBuilder out) {
        if (unknown) {
            out.appendNull();
        } else {
            ((LongColumn.Builder) out).appendLong(verdict ? 1 : 0);
        }
    }
}
