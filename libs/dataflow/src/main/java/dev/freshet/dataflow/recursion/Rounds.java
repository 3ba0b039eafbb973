package dev.freshet.dataflow.recursion;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Changes to rows that are tagged with their round, waiting for it. */
final class Rounds {
    private final RowOrder order;
    private final int roundColumn;
    private final NavigableMap<Long, RunBuilder> waiting = new TreeMap<>();

    Rounds(RowOrder order) {
        this.order = order;
        this.roundColumn = order.types().size() - 1;
    }

    /** Adds rows, each to the round that its last column names. */
    void add(Batch rows) {
        LongColumn rounds = (LongColumn) rows.column(roundColumn);
        int[] sorted = RowOrder.of(order.types(), List.of(roundColumn)).sortByKey(rows);
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            long round = rounds.get(sorted[from]);
            while (to < rows.size() && rounds.get(sorted[to]) == round) {
                to++;
            }
            Batch part = to - from == rows.size() ? rows : rows.gather(Arrays.copyOfRange(sorted, from, to), to - from);
            waiting.computeIfAbsent(round, absent -> new RunBuilder(order)).add(part);
        }
    }

    /** {@link Long#MAX_VALUE} if nothing waits. */
    long first() {
        return waiting.isEmpty() ? Long.MAX_VALUE : waiting.firstKey();
    }

    Run take(long round) {
        RunBuilder rows = waiting.remove(round);
        return rows == null ? Run.empty(order) : rows.build();
    }
}
