package dev.freshet.dataflow.join;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.trace.Pulled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What joins do to whole batches. A tagged batch has one more column at the end: the position of a probe. */
final class Batches {
    private Batches() {}

    static Batch tag(Batch rows, Column tags) {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(tags);
        return rows.withColumns(columns);
    }

    static long[] tags(Batch tagged) {
        return ((LongColumn) tagged.column(tagged.width() - 1)).values();
    }

    static Batch untag(Batch tagged) {
        return tagged.withColumns(tagged.columns().subList(0, tagged.width() - 1));
    }

    /** Marks the probes that found these rows. */
    static void mark(Batch tagged, boolean[] marks) {
        long[] tags = tags(tagged);
        for (int row = 0; row < tagged.size(); row++) {
            marks[(int) tags[row]] = true;
        }
    }

    /** The rows whose mark is the wanted one. */
    static Batch select(Batch batch, boolean[] marks, boolean wanted) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += marks[row] == wanted ? 1 : 0;
        }
        return count == rows.length ? batch : batch.gather(rows, count);
    }

    /** The rows with columns of NULLs before and after them. */
    static Batch pad(List<Type> before, Batch rows, List<Type> after) {
        List<Column> columns = new ArrayList<>();
        before.forEach(type -> columns.add(nulls(type, rows.size())));
        columns.addAll(rows.columns());
        after.forEach(type -> columns.add(nulls(type, rows.size())));
        return rows.withColumns(columns);
    }

    /** What each batch leads to, in turn. */
    static Rows flatMap(Rows rows, Function<Batch, Rows> rowsOf) {
        return Rows.concat(new Pulled<>(rows::next), rowsOf);
    }

    /** One part after another. None is begun before those before it are used up. */
    static Rows inTurn(List<Supplier<Rows>> parts) {
        return Rows.concat(parts.iterator(), Supplier::get);
    }

    static Rows rowsOf(Batch batch) {
        return batch.isEmpty() ? Rows.NONE : Rows.of(List.of(batch).iterator());
    }

    private static Column nulls(Type type, int count) {
        ColumnBuilder column = ColumnBuilder.of(type.layout(), count);
        for (int row = 0; row < count; row++) {
            column.appendNull();
        }
        return column.build();
    }
}
