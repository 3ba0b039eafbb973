package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The functions of a row's position in its partition. */
final class Ranking implements Calculation {
    /** The numbers that they are made of. */
    private enum Counter {
        POSITION,
        RANK,
        DENSE_RANK,
        ROWS_AFTER
    }

    private final WindowCall.Positional call;
    private final List<Counter> counters;
    private final int carriedColumn;

    Ranking(WindowCall.Positional call, int carriedColumn) {
        this.call = call;
        this.carriedColumn = carriedColumn;
        this.counters = switch (call.function()) {
            case ROW_NUMBER -> List.of(Counter.POSITION);
            case RANK -> List.of(Counter.RANK, Counter.POSITION);
            case DENSE_RANK -> List.of(Counter.DENSE_RANK);
            case PERCENT_RANK -> List.of(Counter.RANK, Counter.POSITION, Counter.ROWS_AFTER);
            default -> List.of(Counter.POSITION, Counter.ROWS_AFTER);
        };
    }

    @Override
    public Column results(Stretch stretch) {
        long[] results = count(counters.get(0), stretch);
        if (counters.contains(Counter.ROWS_AFTER)) {
            long[] positions = count(Counter.POSITION, stretch);
            long[] rowsAfter = count(Counter.ROWS_AFTER, stretch);
            for (int row = 0; row < results.length; row++) {
                results[row] = share(stretch, row, results[row], positions[row] + rowsAfter[row]);
            }
        }
        return LongColumn.of(results);
    }

    @Override
    public List<Type> carriedTypes() {
        return Collections.nCopies(counters.size(), Type.BIGINT);
    }

    @Override
    public List<Column> carry(Stretch stretch) {
        List<Column> columns = new ArrayList<>();
        counters.forEach(counter -> columns.add(LongColumn.of(count(counter, stretch))));
        return columns;
    }

    /** The result of a function that sets a rank or position against the partition's size. */
    private long share(Stretch stretch, int row, long place, long total) {
        if (call.function() == WindowCall.Function.NTILE) {
            return bucket(place - 1, total);
        }
        if (call.function() == WindowCall.Function.PERCENT_RANK) {
            return Double.doubleToLongBits((place - 1.0) / Math.max(1, total - 1));
        }
        int lastPeer = stretch.peers().end(row) - 1;
        stretch.needs(row, lastPeer);
        return Double.doubleToLongBits((double) (place + lastPeer - row) / total);
    }

    /** The rows that do not divide evenly go one each to the first buckets. */
    private long bucket(long rowsBefore, long total) {
        long size = total / call.number();
        long larger = total % call.number();
        return 1 + (rowsBefore < larger * (size + 1) ? rowsBefore / (size + 1) : (rowsBefore - larger) / size);
    }

    private long[] count(Counter counter, Stretch stretch) {
        long[] counts = new long[stretch.size()];
        if (counter == Counter.ROWS_AFTER) {
            long beyond =
                    stretch.openEnd ? ((LongColumn) stretch.rows.column(column(counter))).get(counts.length - 1) : 0;
            Arrays.setAll(counts, row -> beyond + stretch.partitions.end(row) - 1 - row);
            return counts;
        }
        long first = stretch.carriedIn(column(counter), 1);
        long firstPosition = counter == Counter.RANK ? stretch.carriedIn(column(Counter.POSITION), 1) : first;
        for (int row = 0; row < counts.length; row++) {
            int offset = row - stretch.partitions.start(row);
            if (offset == 0) {
                counts[row] = first;
            } else if (counter != Counter.POSITION && stretch.peers().start(row) < row) {
                counts[row] = counts[row - 1];
            } else {
                counts[row] = counter == Counter.DENSE_RANK ? counts[row - 1] + 1 : firstPosition + offset;
            }
        }
        return counts;
    }

    private int column(Counter counter) {
        return carriedColumn + counters.indexOf(counter);
    }
}
