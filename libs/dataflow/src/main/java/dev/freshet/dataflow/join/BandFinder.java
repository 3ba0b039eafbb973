package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.Quota;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.TraceCursor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, for each whole row of the other side, the range of a trace whose key starts with a {@link Band}'s column. */
final class BandFinder implements Finder {
    /** So few rows are sooner tested than sought. */
    static final int FEW_ROWS = 4;

    private final Evaluator lower;
    private final Evaluator upper;
    private final Finder everything;

    BandFinder(Band band, RowOrder order) {
        this.lower = Evaluator.of(Stream.ofNullable(band.lower()).toList());
        this.upper = Evaluator.of(Stream.ofNullable(band.upper()).toList());
        this.everything = new KeyFinder(order, List.of());
    }

    @Override
    public Rows find(Trace trace, int[] columns, Batch probes, Quota quota, Step step) {
        return trace.size() <= FEW_ROWS
                ? everything.find(trace, columns, probes, quota, step)
                : new Ranges(trace, columns, probes, quota, step);
    }

    /** One bound for each probe. Where it fails it bounds nothing, so that the condition meets the same error. */
    private record Bounds(Batch values, Failures failures) {
        static Bounds of(Evaluator bound, Batch probes) {
            Evaluator.Values values = bound.evaluate(probes);
            return new Bounds(probes.withColumns(values.columns()), values.failures());
        }

        boolean applies(int probe) {
            return values.width() > 0 && failures.at(probe) == null;
        }

        boolean isNull(int probe) {
            return applies(probe) && values.column(0).isNull(probe);
        }
    }

    private final class Ranges implements Rows {
        private final Trace trace;
        private final int column;
        private final Batch noKeys;
        private final Bounds from;
        private final Bounds to;
        private final Quota quota;
        private final Step step;
        private final Splicer found;
        private @Nullable TraceCursor cursor;
        private int probe = -1;
        private long rowsOfProbe;

        Ranges(Trace trace, int[] columns, Batch probes, Quota quota, Step step) {
            this.trace = trace;
            this.column = trace.order().key().get(0);
            this.noKeys = probes.project(List.of());
            this.from = Bounds.of(lower, probes);
            this.to = Bounds.of(upper, probes);
            this.quota = quota;
            this.step = step;
            this.found = new Splicer(trace.order().types(), columns);
        }

        @Override
        public @Nullable Batch next() {
            LongColumn.Builder tags = new LongColumn.Builder(4);
            while (!found.isFull() && (cursor != null || probe + 1 < noKeys.size())) {
                if (cursor == null) {
                    cursor = seekNextProbe();
                } else if (nextInRange(cursor)) {
                    found.add(cursor.batch(), cursor.row(), cursor.diff());
                    tags.appendLong(probe);
                } else {
                    step.touch(cursor.visitedRows());
                    cursor = null;
                }
            }
            return found.isEmpty() ? null : Batches.tag(found.take(), tags.build());
        }

        private @Nullable TraceCursor seekNextProbe() {
            probe++;
            rowsOfProbe = 0;
            if (from.isNull(probe) || to.isNull(probe)) {
                return null;
            }
            // Ranges overlap, and a cursor only moves forward.
            TraceCursor fresh = trace.cursor();
            fresh.seekFrom(noKeys, from.applies(probe) ? from.values() : noKeys, probe);
            return fresh;
        }

        private boolean nextInRange(TraceCursor rows) {
            if (!rows.next()) {
                return false;
            }
            // NULLs sort last.
            boolean beyond = to.applies(probe)
                    ? trace.order().compareToProbe(rows.batch(), rows.row(), to.values(), probe) > 0
                    : from.applies(probe) && rows.batch().column(column).isNull(rows.row());
            if (!beyond && ++rowsOfProbe > quota.rows()) {
                quota.exceeded().accept(probe);
                return false;
            }
            return !beyond;
        }
    }
}
