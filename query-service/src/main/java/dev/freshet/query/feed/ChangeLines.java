package dev.freshet.query.feed;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.query.rows.RowJson;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The lines for one time's removed rows or its added ones, a few hundred at a time, encoded as they are asked for. */
final class ChangeLines implements Iterator<byte[]> {
    private static final int ROWS = 512;

    private final Iterator<Batch> batches;
    private final boolean removals;
    private final UnaryOperator<Batch> render;
    private final byte[] opening;
    private final byte[] closing;

    private @Nullable Batch batch;
    private int nextRow;

    /** The function gives rows as one column of {@link RowJson#render JSON}. */
    ChangeLines(Iterator<Batch> batches, boolean removals, UnaryOperator<Batch> render, Framing framing, long time) {
        this.batches = batches;
        this.removals = removals;
        this.render = render;
        this.opening = framing.changeOpening(time);
        this.closing = framing.changeClosing();
    }

    @Override
    public boolean hasNext() {
        while (true) {
            for (; batch != null && nextRow < batch.size(); nextRow++) {
                if (isWanted(batch, nextRow)) {
                    return true;
                }
            }
            if (!batches.hasNext()) {
                return false;
            }
            batch = batches.next();
            nextRow = 0;
        }
    }

    @Override
    public byte[] next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Batch from = Objects.requireNonNull(batch);
        int[] rows = new int[Math.min(ROWS, from.size())];
        int count = 0;
        for (; count < rows.length && nextRow < from.size(); nextRow++) {
            rows[count] = nextRow;
            count += isWanted(from, nextRow) ? 1 : 0;
        }
        return lines(render.apply(from.gather(rows, count)));
    }

    private boolean isWanted(Batch rows, int row) {
        return (rows.diff(row) < 0) == removals;
    }

    private byte[] lines(Batch rendered) {
        BytesColumn json = (BytesColumn) rendered.column(0);
        BytesColumn.Builder out = new BytesColumn.Builder(1);
        for (int row = 0; row < rendered.size(); row++) {
            long diff = rendered.diff(row);
            out.write(opening, 0, opening.length);
            out.writeAscii(diff == 1 ? "1" : diff == -1 ? "-1" : Long.toString(diff));
            out.writeAscii(",\"row\":{");
            out.write(json.bytes(), json.start(row), json.end(row));
            out.write(closing, 0, closing.length);
        }
        out.endValue();
        BytesColumn built = out.build();
        return Arrays.copyOf(built.bytes(), built.end(0));
    }
}
