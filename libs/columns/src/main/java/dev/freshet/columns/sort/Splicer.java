package dev.freshet.columns.sort;

import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a batch of rows from several others. It only notes which rows are wanted, and then copies them a column at a
 * time, into arrays of the right size. It can be used again after {@link #take()}.
 */
public final class Splicer {
    private final int[] columns;
    private final int[] varyingColumns;
    private Batch[] sources = new Batch[4];
    private int[] starts = new int[4];
    private int[] ends = new int[4];
    private long[] diffs = new long[4];
    private final Pins pins = new Pins();

    /** The columns of rows that were copied early, to let go of their sources. They come before the ranges. */
    private final List<List<Column>> copied = new ArrayList<>(0);

    private int rangeCount;
    private int rangeRows;
    private int size;
    private long varyingBytes;

    /** Copies every column of rows of these types. */
    public Splicer(List<Type> types) {
        this(types, firstColumns(types.size()));
    }

    /** Copies only some columns of rows of these types. */
    public Splicer(List<Type> types, int[] columns) {
        this.columns = columns;
        int[] varying = new int[columns.length];
        int count = 0;
        for (int column : columns) {
            if (types.get(column).layout() == Layout.BYTES) {
                varying[count++] = column;
            }
        }
        this.varyingColumns = Arrays.copyOf(varying, count);
    }

    /** The columns from 0 up to {@code count}. */
    public static int[] firstColumns(int count) {
        int[] columns = new int[count];
        Arrays.setAll(columns, column -> column);
        return columns;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Whether the batch has reached its target, in rows or in bytes. */
    public boolean isFull() {
        return size >= Batch.TARGET_ROWS || varyingBytes >= Chunk.TARGET_BYTES;
    }

    /** Adds one row with a diff of its own. */
    public void add(Batch source, int row, long diff) {
        note(source, row, row + 1, bytesOf(source, row, row + 1));
        diffs[size - 1] = diff;
    }

    /** Adds as many rows of a range as fit, at least one, and returns the first row that it left. */
    public int addSome(Batch source, int from, int to) {
        int count = Math.max(1, Math.min(to - from, Batch.TARGET_ROWS - size));
        long bytes = bytesOf(source, from, from + count);
        while (count > 1 && varyingBytes + bytes > Chunk.TARGET_BYTES) {
            count /= 2;
            bytes = bytesOf(source, from, from + count);
        }
        note(source, from, from + count, bytes);
        if (count == 1) {
            diffs[size - 1] = source.diff(from);
        } else {
            System.arraycopy(source.diffs(), from, diffs, size - count, count);
        }
        return from + count;
    }

    /** Adds a whole batch, past the target if need be. */
    void addAll(Batch source) {
        note(source, 0, source.size(), bytesOf(source, 0, source.size()));
        System.arraycopy(source.diffs(), 0, diffs, size - source.size(), source.size());
    }

    /** The rows added since the last call, of which there must be some. */
    public Batch take() {
        List<Column> spliced = copyRanges();
        if (!copied.isEmpty()) {
            copied.add(spliced);
            spliced = IntStream.range(0, columns.length)
                    .mapToObj(column -> Column.join(
                            copied.stream().map(piece -> piece.get(column)).toList()))
                    .toList();
            copied.clear();
        }
        Batch batch = new Batch(spliced, Arrays.copyOf(diffs, size), size);
        size = 0;
        varyingBytes = 0;
        return batch;
    }

    private List<Column> copyRanges() {
        Batch first = sources[0];
        boolean isWhole = rangeCount == 1 && rangeRows == first.size();
        List<Column> spliced = new ArrayList<>(columns.length);
        for (int column : columns) {
            spliced.add(isWhole ? first.column(column) : copyColumn(column));
        }
        Arrays.fill(sources, 0, rangeCount, null);
        rangeCount = 0;
        rangeRows = 0;
        return spliced;
    }

    private long bytesOf(Batch source, int from, int to) {
        long bytes = 0;
        for (int column : varyingColumns) {
            BytesColumn values = (BytesColumn) source.column(column);
            bytes += values.start(to) - values.start(from);
        }
        return bytes;
    }

    private void note(Batch source, int from, int to, long bytes) {
        size += to - from;
        varyingBytes += bytes;
        if (size > diffs.length) {
            diffs = Arrays.copyOf(diffs, Math.max(size, 2 * diffs.length));
        }
        if (rangeCount > 0 && sources[rangeCount - 1] == source && ends[rangeCount - 1] == from) {
            ends[rangeCount - 1] = to;
            rangeRows += to - from;
            return;
        }
        if (rangeCount > 0 && pins.areDue()) {
            copied.add(copyRanges());
        }
        rangeRows += to - from;
        if (rangeCount == sources.length) {
            sources = Arrays.copyOf(sources, 4 * rangeCount);
            starts = Arrays.copyOf(starts, 4 * rangeCount);
            ends = Arrays.copyOf(ends, 4 * rangeCount);
        }
        sources[rangeCount] = source;
        starts[rangeCount] = from;
        ends[rangeCount++] = to;
    }

    private Column copyColumn(int column) {
        Column first = sources[0].column(column);
        if (first instanceof LongColumn) {
            return copyLongs(column);
        }
        if (first instanceof BytesColumn) {
            return copyBytes(column);
        }
        if (hasOneScale(column)) {
            return copyFixedPoint(column);
        }
        ColumnBuilder builder = first.newBuilder(rangeRows);
        for (int range = 0; range < rangeCount; range++) {
            if (ends[range] - starts[range] == 1) {
                builder.append(sources[range].column(column), starts[range]);
            } else {
                builder.appendRange(sources[range].column(column), starts[range], ends[range]);
            }
        }
        return builder.build();
    }

    private boolean hasOneScale(int column) {
        int scale = ((NumericColumn) sources[0].column(column)).sharedScale();
        for (int range = 1; range < rangeCount && scale >= 0; range++) {
            if (((NumericColumn) sources[range].column(column)).sharedScale() != scale) {
                return false;
            }
        }
        return scale >= 0;
    }

    private Column copyFixedPoint(int column) {
        long[] digits = new long[rangeRows];
        for (int range = 0, next = 0; range < rangeCount; range++) {
            next = copyRange(range, ((NumericColumn) sources[range].column(column)).unscaled(), digits, next);
        }
        return NumericColumn.ofScale(digits, ((NumericColumn) sources[0].column(column)).sharedScale());
    }

    /** Returns where the next range goes. A merge of runs that interleave has mostly ranges of a row or two. */
    private int copyRange(int range, long[] source, long[] target, int at) {
        int start = starts[range];
        int count = ends[range] - start;
        if (count <= 2) {
            target[at] = source[start];
            target[at + count - 1] = source[start + count - 1];
        } else {
            System.arraycopy(source, start, target, at, count);
        }
        return at + count;
    }

    private Column copyBytes(int column) {
        long total = BytesColumn.SPARE_BYTES;
        for (int range = 0; range < rangeCount; range++) {
            BytesColumn source = (BytesColumn) sources[range].column(column);
            total += source.start(ends[range]) - source.start(starts[range]);
        }
        byte[] bytes = new byte[Math.toIntExact(total)];
        int[] offsets = new int[rangeRows + 1];
        boolean[] nulls = null;
        for (int range = 0, next = 0, at = 0; range < rangeCount; range++) {
            BytesColumn source = (BytesColumn) sources[range].column(column);
            int start = starts[range];
            int count = ends[range] - start;
            if (source.nulls() != null) {
                nulls = copyNulls(range, source, nulls, next);
            }
            if (count > 1) {
                copyOffsets(source, start, count, offsets, next);
            }
            at = source.copyBytes(start, start + count, bytes, at);
            next += count;
            offsets[next] = at;
        }
        return new BytesColumn(bytes, offsets, nulls, rangeRows);
    }

    /** All but the end of the last value. */
    private static void copyOffsets(BytesColumn source, int start, int count, int[] offsets, int next) {
        int shift = offsets[next] - source.start(start);
        for (int index = 1; index < count; index++) {
            offsets[next + index] = source.start(start + index) + shift;
        }
    }

    /** Returns the mask, which is made at the first NULL. */
    private boolean @Nullable [] copyNulls(int range, Column source, boolean @Nullable [] mask, int at) {
        boolean[] nulls = mask;
        for (int row = starts[range]; row < ends[range]; row++) {
            if (source.isNull(row)) {
                nulls = nulls == null ? new boolean[rangeRows] : nulls;
                nulls[at + row - starts[range]] = true;
            }
        }
        return nulls;
    }

    private Column copyLongs(int column) {
        long[] values = new long[rangeRows];
        boolean[] nulls = null;
        for (int range = 0, next = 0; range < rangeCount; range++) {
            LongColumn source = (LongColumn) sources[range].column(column);
            if (source.nulls() != null) {
                nulls = copyNulls(range, source, nulls, next);
            }
            next = copyRange(range, source.values(), values, next);
        }
        return new LongColumn(values, nulls, rangeRows);
    }
}
