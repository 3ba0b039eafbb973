package dev.freshet.dataflow.function;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;

/** Cursors that several table functions share. */
final class Cursors {
    private Cursors() {}

    static Cursor empty() {
        return counting(1, 0, 1);
    }

    static Cursor over(Column values) {
        return new Cursor() {
            private int position = -1;

            @Override
            public boolean advance() {
                return ++position < values.size();
            }

            @Override
            public void append(int column, ColumnBuilder out) {
                out.append(values, position);
            }
        };
    }

    /** From {@code first} by a step that is not zero, as far as {@code last}. */
    static Cursor counting(long first, long last, long step) {
        return new Cursor() {
            private long current = first;
            private boolean started;

            @Override
            public boolean advance() {
                if (started) {
                    if (!Longs.sumFits(current, step)) {
                        return false;
                    }
                    current += step;
                }
                started = true;
                return step > 0 ? current <= last : current >= last;
            }

            @Override
            public void append(int column, ColumnBuilder out) {
                ((LongColumn.Builder) out).appendLong(current);
            }
        };
    }
}
