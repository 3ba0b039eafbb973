package dev.freshet.transform.plugin.run;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.plugin.load.LoadedPlugin;
import dev.freshet.transform.plugin.load.PreparedPlugin;
import dev.freshet.transform.subsource.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Brings one subsource's ledger up to its inputs, as far as its plugin allows. Passes run one at a time. */
final class Passes {
    /**
     * How a pass ended.
     *
     * @param plugin the version that it found, if any
     * @param owing whether there are calls left to make
     * @param failures whether there are calls that another version should make again
     * @param obstacle why the plugin cannot run, if it cannot
     */
    record Outcome(
            Delta change,
            @Nullable LoadedPlugin plugin,
            boolean owing,
            boolean failures,
            @Nullable String obstacle) {}

    private final PluginRunner runner;
    private final Subsource subsource;
    private final Routing routing;
    private final Ledger ledger;
    private final Allowance allowance;
    private @Nullable LoadedPlugin version;
    private @Nullable PreparedPlugin prepared;

    Passes(PluginRunner runner, Subsource subsource, Routing routing, Ledger ledger, Allowance allowance) {
        this.runner = runner;
        this.subsource = subsource;
        this.routing = routing;
        this.ledger = ledger;
        this.allowance = allowance;
    }

    /** @param overdue whether the source has stopped waiting for this pass */
    Outcome run(Run inputs, BooleanSupplier overdue) {
        List<Delta> changes = new ArrayList<>(List.of(ledger.follow(inputs)));
        LoadedPlugin found = runner.find(subsource);
        if (found != null && !found.equals(version)) {
            version = found;
            prepared = null;
            changes.add(ledger.retry());
        }
        String obstacle = null;
        if (found == null) {
            obstacle = "is not installed";
        } else if (isOwing()) {
            obstacle = findObstacle(found);
            if (obstacle == null) {
                changes.add(ledger.enter(call(found, overdue)));
            }
        }
        return new Outcome(
                Delta.merge(changes.get(0).rows().order(), changes), found, isOwing(), ledger.hasFailures(), obstacle);
    }

    private boolean isOwing() {
        return ledger.owed().scan().hasNext();
    }

    /** Makes the plugin ready for calls, or says why it cannot take any. */
    private @Nullable String findObstacle(LoadedPlugin plugin) {
        if (runner.isStuck(subsource, plugin)) {
            return "has " + PluginRunner.MOST_STUCK + " calls that never returned: replace its jar";
        }
        if (room() < 0) {
            return "has emitted more than the " + (runner.limits().subsourceBytes() >> 20)
                    + " MB that a subsource may hold: give the server more local disk or a larger heap";
        }
        if (prepared == null) {
            allowance.enter(0);
            try {
                prepared = plugin.prepare(Objects.requireNonNull(subsource.plugin()), subsource.columns());
            } catch (FreshetException refusal) {
                return "cannot start: " + refusal.detail();
            } finally {
                allowance.leave();
            }
        }
        return null;
    }

    private long room() {
        long limit = runner.limits().subsourceBytes();
        return limit - ledger.outputBytes(limit);
    }

    private Results call(LoadedPlugin plugin, BooleanSupplier overdue) {
        Trace owed = ledger.owed();
        long room = room();
        Results.Builder results = new Results.Builder(subsource, routing, owed.order());
        Calls calls = new Calls(subsource, Objects.requireNonNull(prepared), runner.limits(), allowance, results);
        Future<?> making = runner.startCalls(subsource, plugin, () -> calls.make(owed.scan(), room));
        try {
            if (!calls.watch(making, overdue)) {
                // The thread that was left behind may still be using it.
                prepared = null;
            }
        } catch (InterruptedException cancelled) {
            throw new CancellationException();
        } catch (ExecutionException fault) {
            throw new IllegalStateException("the calls for " + subsource.name() + " failed", fault.getCause());
        } finally {
            calls.abandon();
            making.cancel(true);
        }
        return results.build();
    }
}
