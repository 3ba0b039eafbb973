package dev.freshet.transform.plugin.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.subsource.Routing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Turns the changes of a plugin's input into those of its subsource. Whenever the changes given so far leave the
 * subsource short of its input, they include an error that says why. The source's thread of the moment uses it.
 *
 * <p>Input rows are the select list, then the upstream key and its hash.
 */
public final class PluginStage {
    /** How often it looks whether an obstacle has gone, or a plugin that failed has a new version. */
    private static final Duration POLL = Duration.ofSeconds(1);

    /** What is known of the collection that a stage takes up. */
    public enum Standing {
        /** It is up to date with the input. */
        COMPLETE,
        /** It is of an earlier input, and its readers are waiting for this one. */
        AWAITED,
        /** It is new or shows an error, so the source need not wait for it. */
        UNREAD
    }

    /** Runs work beside the source, whose end wakes the source, and whose failure stops it. */
    @FunctionalInterface
    public interface Host {
        Disposable start(Mono<?> work);
    }

    private final PluginRunner runner;
    private final Host host;
    private final Subsource subsource;
    private final RowOrder order;
    private final Allowance allowance;
    private final Ledger ledger;
    private final Passes passes;
    private final List<Delta> changes = new ArrayList<>();
    private final RowOrder inputOrder;
    private Spine queued;

    private @Nullable Pass pass;
    private Passes.@Nullable Outcome last;
    private boolean lastWasLong = true;
    private boolean current;
    private @Nullable Disposable alarm;
    private long ringsAt = System.nanoTime();
    private @Nullable RowError shown;

    /**
     * Takes up a subsource. It sorts all that it is given, but runs no plugin.
     *
     * @param held what the collection holds
     * @param inputs all of the input, with the errors of the rows that did not get that far
     */
    public PluginStage(
            PluginRunner runner,
            Host host,
            Subsource subsource,
            Routing routing,
            Delta held,
            Delta inputs,
            Standing standing) {
        current = standing != Standing.UNREAD;
        this.runner = runner;
        this.host = host;
        this.subsource = subsource;
        order = held.rows().order();
        inputOrder = inputs.rows().order();
        queued = new Spine(Trace.empty(inputOrder));
        allowance = new Allowance(runner.limits().patience(), System::nanoTime);
        ledger = new Ledger(order, inputOrder.types());
        changes.add(ledger.restore(held, inputs.rows(), standing == Standing.COMPLETE));
        changes.add(new Delta(Run.empty(order), inputs.errors()));
        passes = new Passes(runner, subsource, routing, ledger, allowance);
    }

    /** Takes a change of the input. */
    public void follow(Delta inputs) {
        queued.add(inputs.rows());
        if (!inputs.errors().isEmpty()) {
            changes.add(new Delta(Run.empty(order), inputs.errors()));
        }
    }

    /** Whether {@link #begin} or {@link #take} would do anything. */
    public boolean isDue() {
        return !changes.isEmpty()
                || (pass == null ? hasWork() || (needsPolling() && hasRung()) : pass.outcome.isDone());
    }

    /** Starts on what there is to do, if it is not busy. */
    public void begin() {
        collect();
        if (pass == null && hasWork()) {
            Trace inputs = queued.trace();
            queued = new Spine(Trace.empty(inputOrder));
            // What piled up during a long pass is another long one. They get shorter until one is worth waiting for.
            pass = new Pass(inputs, !current && (lastWasLong || isBlocked()));
        }
    }

    /** Waits for the work that has begun while the allowance lasts, and returns the changes since the last call. */
    public List<Delta> take() {
        // A pass that ends at a call that took too long may leave allowance for the calls after it.
        while (pass != null && pass.await() && !isBlocked()) {
            begin();
        }
        RowError notice = notice();
        current = notice == null;
        if (!Objects.equals(notice, shown)) {
            BatchBuilder errors = new BatchBuilder(RowError.TYPES, 2);
            if (shown != null) {
                shown.appendTo(errors, -1);
            }
            if (notice != null) {
                notice.appendTo(errors, 1);
            }
            changes.add(new Delta(Run.empty(order), Run.of(Delta.ERROR_ORDER, errors.build())));
            shown = notice;
        }
        if (pass == null && needsPolling() && hasRung()) {
            wakeAfter(POLL);
        }
        List<Delta> taken = changes.stream().filter(change -> !change.isEmpty()).toList();
        changes.clear();
        return taken;
    }

    /** Whether the changes taken so far bring the subsource up to its input. */
    public boolean isCurrent() {
        return current && last != null;
    }

    /** Whether it cannot catch up until something changes. */
    public boolean isBlocked() {
        return last != null && last.obstacle() != null;
    }

    /** Spends idle time on the ledger, unless a pass is using it. Returns whether there is more to do. */
    public boolean compact(long budgetRows) {
        return pass == null && ledger.compact(budgetRows);
    }

    public void cancel() {
        if (pass != null) {
            pass.running.dispose();
        }
        if (alarm != null) {
            alarm.dispose();
        }
    }

    private boolean hasWork() {
        if (last == null || queued.trace().size() > 0) {
            return true;
        }
        if (last.obstacle() != null) {
            return hasRung();
        }
        return last.owing() || (last.failures() && !Objects.equals(runner.find(subsource), last.plugin()));
    }

    private boolean needsPolling() {
        return last != null && (last.obstacle() != null || last.failures());
    }

    private boolean hasRung() {
        return System.nanoTime() - ringsAt >= 0;
    }

    private void wakeAfter(Duration delay) {
        if (alarm != null) {
            alarm.dispose();
        }
        ringsAt = System.nanoTime() + delay.toNanos();
        alarm = host.start(Mono.delay(delay));
    }

    private void collect() {
        if (pass != null && pass.outcome.isDone() && !pass.outcome.isCompletedExceptionally()) {
            last = pass.outcome.join();
            lastWasLong = System.nanoTime() - pass.begunAt
                    > runner.limits().patience().toNanos();
            changes.add(last.change());
            pass = null;
            if (needsPolling()) {
                wakeAfter(POLL);
            }
        }
    }

    private @Nullable RowError notice() {
        String plugin =
                "its plugin \"" + Objects.requireNonNull(subsource.plugin()).plugin() + "\" ";
        String name = "\"" + subsource.name() + "\" ";
        if (last != null && last.obstacle() != null) {
            return new RowError(
                    ErrorCode.PLUGIN_UNAVAILABLE, name + "is unavailable: " + plugin + last.obstacle(), null, null);
        }
        boolean behind =
                pass != null || last == null || last.owing() || queued.trace().size() > 0;
        return behind
                ? new RowError(ErrorCode.NOT_READY, name + "is behind: " + plugin + "is catching up", null, null)
                : null;
    }

    /** A pass that has begun. */
    private final class Pass {
        private static final long LEAST_WAIT_NANOS = 1_000_000;

        private final long begunAt = System.nanoTime();
        private final CompletableFuture<Passes.Outcome> outcome = new CompletableFuture<>();
        private final CountDownLatch ended = new CountDownLatch(1);
        private final Disposable running;
        private volatile boolean overdue;

        Pass(Trace inputs, boolean overdue) {
            this.overdue = overdue;
            Future<?> thread = runner.start(() -> {
                try {
                    outcome.complete(passes.run(Run.merge(inputs.order(), inputs.runs()), () -> this.overdue));
                } catch (RuntimeException | Error fault) {
                    outcome.completeExceptionally(fault);
                } finally {
                    ended.countDown();
                }
            });
            running = host.start(Mono.fromFuture(outcome).doOnCancel(() -> thread.cancel(true)));
        }

        /** Collects the outcome, and returns true, if there is one in time. */
        boolean await() {
            try {
                while (!overdue
                        && !ended.await(Math.max(LEAST_WAIT_NANOS, allowance.nanosLeft()), TimeUnit.NANOSECONDS)) {
                    overdue = allowance.nanosLeft() == 0;
                }
            } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
            collect();
            return pass == null;
        }
    }
}
