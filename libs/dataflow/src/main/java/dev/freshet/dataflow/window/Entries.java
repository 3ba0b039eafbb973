package dev.freshet.dataflow.window;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The shape of a window's entries, and how they are computed. An entry is an input row, the number of its copy, each call's
 * result, in a view what each call carries, and last the code and message of its failure if a call can fail.
 */
final class Entries {
    /** Roughly what a row takes, beside its columns, in the arrays that serve to compute a stretch. */
    private static final int WORKING_BYTES = 64;

    final int partitionKeys;
    final RowOrder inputOrder;

    /** Compares entries by their input row and copy alone. */
    final RowOrder identity;

    final RowOrder order;
    private final List<Calculation> calculations = new ArrayList<>();
    private final List<Integer> outputColumns = new ArrayList<>();
    private final int firstCarried;
    private final int endOfCarried;

    Entries(Plan.Window plan, Wiring wiring) {
        List<Type> inputTypes = plan.input().types();
        List<Type> types = new ArrayList<>(inputTypes);
        partitionKeys = plan.partitionColumns().size();
        inputOrder = RowOrder.ofGroups(types, plan.partitionColumns(), plan.order());
        IntStream.range(0, types.size()).forEach(outputColumns::add);
        types.add(Type.BIGINT);
        identity = RowOrder.ofSortKeys(types, inputOrder.sortKeys());
        for (WindowCall call : plan.calls()) {
            outputColumns.add(types.size());
            types.add(call.resultType(inputTypes));
        }
        firstCarried = types.size();
        for (WindowCall call : plan.calls()) {
            Calculation calculation = Calculation.of(call, plan, types.size(), wiring);
            calculations.add(calculation);
            types.addAll(wiring.maintained() ? calculation.carriedTypes() : List.of());
        }
        endOfCarried = types.size();
        if (calculations.stream().anyMatch(call -> call instanceof MovingAggregate || call instanceof FrameListing)) {
            types.addAll(List.of(Type.TEXT, Type.TEXT));
        }
        order = RowOrder.ofSortKeys(types, inputOrder.sortKeys());
    }

    int copyColumn() {
        return inputOrder.types().size();
    }

    /** Roughly the memory that it takes to compute the entry of one of some rows. */
    long bytesPerEntry(Batch rows) {
        return rows.retainedBytes() / rows.size() + (long) Long.BYTES * calculations.size() + WORKING_BYTES;
    }

    /** The whole entry of each row of a stretch. */
    Batch compute(Stretch stretch) {
        List<Column> columns = new ArrayList<>(stretch.rows.columns().subList(0, copyColumn() + 1));
        for (Calculation calculation : calculations) {
            columns.add(calculation.results(stretch));
            stretch.effort.spend(stretch.size(), 0);
        }
        if (endOfCarried > firstCarried) {
            calculations.forEach(calculation -> columns.addAll(calculation.carry(stretch)));
        }
        if (canFail()) {
            BytesColumn.Builder codes = new BytesColumn.Builder(stretch.size());
            BytesColumn.Builder messages = new BytesColumn.Builder(stretch.size());
            for (int row = 0; row < stretch.size(); row++) {
                RowError failure = stretch.failures.at(row);
                codes.appendString(failure == null ? null : failure.code().wireName());
                messages.appendString(failure == null ? null : failure.message());
            }
            columns.addAll(List.of(codes.build(), messages.build()));
        }
        return stretch.rows.withColumns(columns);
    }

    /** Whether two versions of some entries carry the same at one row. */
    boolean carrySame(Batch stored, Batch computed, int row) {
        for (int column = firstCarried; column < endOfCarried; column++) {
            if (stored.column(column).compareExact(row, computed.column(column), row) != 0) {
                return false;
            }
        }
        return true;
    }

    /** The output rows of the entries that did not fail. The step is given the others' errors. */
    Batch output(Batch entries, Step step) {
        Batch rows = entries.project(outputColumns);
        if (!canFail()) {
            return rows;
        }
        BytesColumn codes = (BytesColumn) entries.column(endOfCarried);
        BytesColumn messages = (BytesColumn) entries.column(endOfCarried + 1);
        int[] survivors = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            if (codes.isNull(row)) {
                survivors[count++] = row;
            } else {
                ErrorCode code = ErrorCode.fromWireName(codes.copyString(row));
                step.fail(new RowError(code, messages.copyString(row), null, null), rows.diff(row));
            }
        }
        return count == rows.size() ? rows : rows.gather(survivors, count);
    }

    private boolean canFail() {
        return endOfCarried < order.types().size();
    }
}
