package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.aggregate.RunningAggregate;
import dev.freshet.dataflow.plan.Aggregate;
import java.util.List;

/** An aggregate that lists its frame's rows in order. A result is as long as its frame, so each is made from scratch. */
final class FrameListing implements Calculation {
    private final RunningAggregate aggregate;
    private final Type resultType;
    private final Framing framing;

    FrameListing(Aggregate aggregate, List<Type> types, Framing framing) {
        this.aggregate = RunningAggregate.of(aggregate, types);
        this.resultType = aggregate.resultType(types);
        this.framing = framing;
    }

    @Override
    public Column results(Stretch stretch) {
        Frames frames = framing.frames(stretch);
        for (int row = 0; row < stretch.size(); row++) {
            stretch.needs(row, framing.fromFirstRow() ? 0 : row);
            stretch.needs(row, framing.toLastRow() ? stretch.size() : row);
        }
        aggregate.over(stretch.rows);
        return FrameResults.of(aggregate, resultType, stretch, frames, row -> {
            aggregate.clear();
            for (int piece = 0; piece < frames.pieces(); piece++) {
                int from = frames.from(piece, row);
                int to = frames.to(piece, row);
                for (int member = from; member < to; member++) {
                    aggregate.add(member, 1);
                }
                stretch.effort.spend(to - from, 0);
            }
        });
    }
}
