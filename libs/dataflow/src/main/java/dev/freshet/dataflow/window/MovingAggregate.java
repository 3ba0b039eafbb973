package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.aggregate.RunningAggregate;
import dev.freshet.dataflow.plan.Aggregate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * An aggregate from which rows can be taken back exactly, so that each row enters and leaves each piece of the frame once.
 * For each unbounded end, an entry carries the aggregate's state over the rows on that side of it.
 */
final class MovingAggregate implements Calculation {
    private final RunningAggregate aggregate;
    private final Type resultType;
    private final Framing framing;
    private final int carriedColumn;

    MovingAggregate(Aggregate aggregate, List<Type> types, Framing framing, int carriedColumn) {
        this.aggregate = RunningAggregate.of(aggregate, types);
        this.resultType = aggregate.resultType(types);
        this.framing = framing;
        this.carriedColumn = carriedColumn;
    }

    @Override
    public Column results(Stretch stretch) {
        Frames frames = framing.frames(stretch);
        int[] froms = new int[frames.pieces()];
        int[] tos = new int[frames.pieces()];
        aggregate.over(stretch.rows);
        return FrameResults.of(aggregate, resultType, stretch, frames, row -> {
            if (row == stretch.partitions.start(row)) {
                aggregate.clear();
                addRowsBefore(stretch);
                addRowsAfter(stretch);
                Arrays.fill(froms, row);
                Arrays.fill(tos, row);
            }
            for (int piece = 0; piece < froms.length; piece++) {
                int from = frames.from(piece, row);
                int to = frames.to(piece, row);
                add(froms[piece], Math.min(from, tos[piece]), -1);
                add(Math.max(from, tos[piece]), to, 1);
                froms[piece] = from;
                tos[piece] = to;
            }
        });
    }

    @Override
    public List<Type> carriedTypes() {
        return Collections.nCopies(framing.unboundedEnds(), Type.BYTEA);
    }

    @Override
    public List<Column> carry(Stretch stretch) {
        List<Column> carried = new ArrayList<>();
        aggregate.over(stretch.rows);
        if (framing.fromFirstRow()) {
            carried.add(states(stretch, true));
        }
        if (framing.toLastRow()) {
            carried.add(states(stretch, false));
        }
        return carried;
    }

    /** For each row, the state over those before it, or else over those after it. */
    private Column states(Stretch stretch, boolean before) {
        BytesColumn.Builder states = new BytesColumn.Builder(stretch.size());
        for (int row = 0; row < stretch.size(); row++) {
            if (row > stretch.partitions.start(row)) {
                aggregate.add(before ? row - 1 : row, before ? 1 : -1);
            } else if (before) {
                aggregate.clear();
                addRowsBefore(stretch);
            } else {
                aggregate.clear();
                addRowsAfter(stretch);
                add(row + 1, stretch.partitions.end(row), 1);
            }
            aggregate.writeState(states);
        }
        return states.build();
    }

    private void addRowsBefore(Stretch stretch) {
        if (framing.fromFirstRow() && stretch.openStart) {
            aggregate.addState((BytesColumn) stretch.rows.column(carriedColumn), 0, 1);
        }
    }

    private void addRowsAfter(Stretch stretch) {
        if (framing.toLastRow() && stretch.openEnd) {
            Column states = stretch.rows.column(carriedColumn + framing.unboundedEnds() - 1);
            aggregate.addState((BytesColumn) states, stretch.size() - 1, 1);
        }
    }

    private void add(int from, int to, long copies) {
        for (int row = from; row < to; row++) {
            aggregate.add(row, copies);
        }
    }
}
