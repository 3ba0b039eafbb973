package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * Some columns of every group's live rows, sorted so that each group's first row answers a question that a retraction
 * would otherwise need a rescan for: its min, its max, or how its key is spelled.
 */
final class GroupMembers {
    private final RowOrder order;
    private final int answerWidth;
    private final Spine spine;
    private RunBuilder changes;

    private GroupMembers(RowOrder order, int answerWidth) {
        this.order = order;
        this.answerWidth = answerWidth;
        this.spine = new Spine(Trace.empty(order));
        this.changes = new RunBuilder(order);
    }

    /** Of rows that are keys. The answer is the key. */
    static GroupMembers spellings(List<Type> keyTypes) {
        return new GroupMembers(RowOrder.ofSortKeys(keyTypes, ascending(0, keyTypes.size())), keyTypes.size());
    }

    /** Of rows that are a value and then a key. The value leads so that its spelling, not the key's, breaks ties. */
    static GroupMembers values(Type valueType, List<Type> keyTypes, boolean descending) {
        List<Type> types = new ArrayList<>(keyTypes);
        types.add(0, valueType);
        List<SortKey> sortKeys = ascending(1, types.size());
        sortKeys.add(new SortKey(0, descending, false));
        return new GroupMembers(RowOrder.ofSortKeys(types, sortKeys), 1);
    }

    Spine spine() {
        return spine;
    }

    void stage(Batch rows) {
        changes.add(rows);
    }

    /** Applies what was staged. */
    void commit() {
        spine.add(changes.build());
        changes = new RunBuilder(order);
    }

    /**
     * The answer for each of some ascending keys; NULLs for a group with no rows.
     *
     * @param bounds each key, perhaps followed by a value that none of its group's comes before. Starting there passes
     *     over the values that were retracted earlier and are not merged away yet.
     */
    Batch first(Batch keys, Batch bounds, Step step) {
        return first(spine.trace(), answerWidth, keys, bounds, step);
    }

    /** The same of any rows that are sorted by key, whose first columns are the answer. */
    static Batch first(Trace rows, int answerWidth, Batch keys, Batch bounds, Step step) {
        List<Type> answerTypes = rows.order().types().subList(0, answerWidth);
        BatchBuilder answers = new BatchBuilder(answerTypes, keys.size());
        TraceCursor cursor = rows.cursor();
        for (int group = 0; group < keys.size(); group++) {
            cursor.seekFrom(keys, bounds, group);
            if (cursor.next()) {
                answers.append(cursor.batch(), cursor.row(), 1);
            } else {
                for (int column = 0; column < answerTypes.size(); column++) {
                    answers.column(column).appendNull();
                }
                answers.endRow(1);
            }
        }
        step.touch(cursor.visitedRows());
        return answers.build();
    }

    private static List<SortKey> ascending(int fromColumn, int toColumn) {
        List<SortKey> keys = new ArrayList<>();
        for (int column = fromColumn; column < toColumn; column++) {
            keys.add(SortKey.ascending(column));
        }
        return keys;
    }
}
