package dev.freshet.transform.plugin.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.plugin.load.PreparedPlugin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls of one plugin, one after another, on a thread that can be given up. Another thread watches: Java cannot
 * stop a thread, so one that runs past the limit is interrupted, left behind, and ignored from then on.
 */
final class Calls {
    private static final int VALUE_CHARACTERS = 200;

    private final Subsource subsource;
    private final PreparedPlugin plugin;
    private final PluginLimits limits;
    private final Allowance allowance;
    private final Results.Builder results;

    /** The call that the plugin is in. These and {@link #results} are guarded by this object. */
    private @Nullable Batch batch;

    private int call;
    private long calledAt;
    private boolean over;

    Calls(
            Subsource subsource,
            PreparedPlugin plugin,
            PluginLimits limits,
            Allowance allowance,
            Results.Builder results) {
        this.subsource = subsource;
        this.plugin = plugin;
        this.limits = limits;
        this.allowance = allowance;
        this.results = results;
    }

    /** Makes the calls, in order, until they run out, their rows take more than {@code room}, or it is ended. */
    void make(Iterator<Batch> owed, long room) {
        while (owed.hasNext()) {
            Batch next = owed.next();
            for (int row = 0; row < next.size(); row++) {
                if (!enter(next, row, room)) {
                    return;
                }
                Emitted emitted = new Emitted();
                RowError error;
                try {
                    error = plugin.apply(next, row, emitted::add);
                } catch (FreshetException limit) {
                    error = new RowError(limit.code(), limit.detail(), null, null);
                }
                leave(next, row, emitted.chunks, error);
            }
        }
    }

    /**
     * Waits for the thread that {@link #make makes} the calls. It stops early at a call that takes too long, and between
     * calls once the source has stopped waiting, so that calls for rows that have since changed are not made.
     *
     * @return false if the plugin still has the thread
     */
    boolean watch(Future<?> making, BooleanSupplier overdue) throws InterruptedException, ExecutionException {
        long limit = limits.time().toNanos();
        long wait = limit;
        while (true) {
            try {
                making.get(wait, TimeUnit.NANOSECONDS);
                return true;
            } catch (TimeoutException stillRunning) {
                synchronized (this) {
                    over |= overdue.getAsBoolean();
                    wait = batch == null ? limit : calledAt + limit - System.nanoTime();
                    if (batch != null && wait <= 0) {
                        String message = failure("took more than "
                                + limits.time().toMillis() + " ms over one row (freshet.plugin.timeout)");
                        fail(batch, call, new RowError(ErrorCode.PLUGIN_FAILED, message, null, null));
                        abandon();
                        return false;
                    }
                }
            }
        }
    }

    /** Makes no more calls, and ignores what the current one gives. */
    synchronized void abandon() {
        over = true;
        batch = null;
        allowance.leave();
    }

    private synchronized boolean enter(Batch next, int row, long room) {
        if (over || results.bytes() > room) {
            return false;
        }
        batch = next;
        call = row;
        calledAt = System.nanoTime();
        long bytes = 0;
        for (int index = 0; index < next.width(); index++) {
            bytes += next.column(index) instanceof BytesColumn values ? values.length(row) : 0;
        }
        allowance.enter(bytes);
        return true;
    }

    private synchronized void leave(Batch made, int row, List<Batch> chunks, @Nullable RowError error) {
        if (batch == null) {
            return;
        }
        batch = null;
        allowance.leave();
        // A plugin that interrupts its own thread must not fail the next row.
        Thread.interrupted();
        if (error == null) {
            results.succeeded(made, row, chunks);
        } else {
            fail(made, row, error);
        }
    }

    /** An error that blames no one value shows the whole input. */
    private void fail(Batch made, int row, RowError error) {
        results.failed(
                made,
                row,
                error.value() != null ? error : new RowError(error.code(), error.message(), null, describe(made, row)));
    }

    private String failure(String what) {
        return "plugin \"" + Objects.requireNonNull(subsource.plugin()).plugin() + "\" " + what;
    }

    /** The start of an input row's text. */
    private String describe(Batch inputs, int row) {
        StringJoiner values = new StringJoiner(", ", "(", ")");
        List<Field> fields = subsource.selected();
        for (int index = 0; index < fields.size(); index++) {
            Column column = inputs.column(index);
            values.add(
                    column.isNull(row)
                            ? "NULL"
                            : TextForm.of(fields.get(index).type()).format(column, row));
        }
        String text = values.toString();
        return text.codePointCount(0, text.length()) <= VALUE_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, VALUE_CHARACTERS)) + "...";
    }

    /** One call's rows, which are held back until it has returned. */
    private final class Emitted {
        private final List<Batch> chunks = new ArrayList<>();
        private long rows;
        private long bytes;

        void add(Batch chunk) {
            rows += chunk.size();
            bytes += chunk.retainedBytes();
            if (rows > limits.rows()) {
                throw new FreshetException(
                        ErrorCode.PLUGIN_FAILED,
                        failure("emitted more than " + limits.rows() + " rows for one row (freshet.plugin.rows)"));
            }
            if (bytes > limits.rowBytes()) {
                throw new FreshetException(
                        ErrorCode.PLUGIN_FAILED,
                        failure("emitted more than " + (limits.rowBytes() >> 20) + " MB for one row"));
            }
            chunks.add(chunk);
        }
    }
}
