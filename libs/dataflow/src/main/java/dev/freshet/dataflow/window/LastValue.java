package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The last value of a frame. Where that ends with the partition, every entry carries the partition's last value. */
final class LastValue implements Calculation {
    private final int column;
    private final Framing framing;
    private final List<Type> carriedTypes;
    private final int carriedColumn;

    LastValue(WindowCall.Positional call, List<Type> types, Framing framing, int carriedColumn) {
        this.column = call.arguments().get(0);
        this.framing = framing;
        this.carriedTypes = framing.toLastRow() ? List.of(types.get(column)) : List.of();
        this.carriedColumn = carriedColumn;
    }

    @Override
    public Column results(Stretch stretch) {
        Frames frames = framing.frames(stretch);
        return pick(stretch, row -> {
            for (int piece = frames.pieces() - 1; piece >= 0; piece--) {
                if (frames.to(piece, row) > frames.from(piece, row)) {
                    return frames.to(piece, row) - 1;
                }
            }
            return -1;
        });
    }

    @Override
    public List<Type> carriedTypes() {
        return carriedTypes;
    }

    @Override
    public List<Column> carry(Stretch stretch) {
        return framing.toLastRow() ? List.of(pick(stretch, row -> stretch.partitions.end(row) - 1)) : List.of();
    }

    private Column pick(Stretch stretch, IntUnaryOperator place) {
        if (framing.toLastRow() && stretch.openEnd) {
            return stretch.rows.column(carriedColumn).repeat(stretch.size() - 1, stretch.size());
        }
        int[] picks = new int[stretch.size()];
        Arrays.setAll(picks, place);
        return stretch.rows.column(column).gather(picks, picks.length);
    }
}
