package dev.freshet.dataflow.table;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Cursor;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one batch expands to. It stops whenever an output batch is full, even within a row, and resumes there. */
final class Expansion implements Rows {
    /** A function, with its arguments for each row of the batch. */
    record Call(TableFunctions.Generator generator, Column[] arguments, Failures failures, int width) {}

    private final Batch input;
    private final List<Call> calls;
    private final boolean ordinality;
    private final List<Type> addedTypes;
    private final Splicer carried;
    private final Step step;

    /** For the current row; null once a function has no more to give. */
    private final @Nullable Cursor[] cursors;

    private int row;
    private long ordinal;

    Expansion(Plan.Expand plan, Batch input, List<Call> calls, Step step) {
        List<Type> types = plan.types();
        this.input = input;
        this.calls = calls;
        this.ordinality = plan.ordinality();
        this.addedTypes = types.subList(input.width(), types.size());
        this.carried = new Splicer(types.subList(0, input.width()));
        this.step = step;
        this.cursors = new Cursor[calls.size()];
    }

    @Override
    public @Nullable Batch next() {
        BatchBuilder added = new BatchBuilder(addedTypes, input.size() - row);
        while (row < input.size() && !carried.isFull() && bytes(added) < Chunk.TARGET_BYTES) {
            if (advance()) {
                ordinal++;
                carried.add(input, row, input.diff(row));
                append(added);
            } else {
                row++;
                ordinal = 0;
            }
        }
        if (carried.isEmpty()) {
            return null;
        }
        Batch rows = carried.take();
        step.touch(rows.size());
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.addAll(added.build().columns());
        return rows.withColumns(columns);
    }

    /** Whether the current row gives another. If it fails, that is noted, and it gives no more. */
    private boolean advance() {
        boolean any = false;
        for (int index = 0; index < cursors.length; index++) {
            Call call = calls.get(index);
            RowError error = call.failures().at(row);
            if (error != null) {
                return fail(error);
            }
            try {
                Cursor cursor = ordinal == 0 ? call.generator().open(call.arguments(), row) : cursors[index];
                cursors[index] = cursor != null && cursor.advance() ? cursor : null;
            } catch (FreshetException failure) {
                return fail(RowError.of(failure));
            }
            any |= cursors[index] != null;
        }
        return any;
    }

    private boolean fail(RowError error) {
        step.fail(error, input.diff(row));
        return false;
    }

    private void append(BatchBuilder added) {
        int next = 0;
        for (int index = 0; index < cursors.length; index++) {
            Cursor cursor = cursors[index];
            for (int column = 0; column < calls.get(index).width(); column++) {
                ColumnBuilder out = added.column(next++);
                if (cursor == null) {
                    out.appendNull();
                } else {
                    cursor.append(column, out);
                }
            }
        }
        if (ordinality) {
            ((LongColumn.Builder) added.column(next)).appendLong(ordinal);
        }
        added.endRow(1);
    }

    private long bytes(BatchBuilder added) {
        long bytes = 0;
        for (int column = 0; column < addedTypes.size(); column++) {
            bytes += added.column(column) instanceof BytesColumn.Builder values ? values.byteCount() : 0;
        }
        return bytes;
    }
}
