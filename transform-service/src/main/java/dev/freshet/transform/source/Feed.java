package dev.freshet.transform.source;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.GeneratedColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.transform.plugin.run.PluginStage;
import dev.freshet.transform.subsource.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where one subsource's changes come from: a table, or nowhere. Between boundaries only {@link #follow} may be called.
 *
 * <p>A feed that has been cut off from its table is made whole by a {@link Refill}, either from a table or to the error
 * that says why there is none. Until then it holds its source, if readers take its collection to be current.
 *
 * <p>With a plugin, the table's changes go through a {@link PluginFeed}. While that is behind, the subsource shows an
 * error and is recorded as not fed, so it holds nothing up.
 */
final class Feed {
    private record Supply(Table table, Mirror mirror, Projection projection) {}

    private final Draft draft;
    private final Refill.Starter refills;
    private Subsource subsource;

    /** As the steps taken so far leave the store: whether it can be read, and whether it is fed. */
    private boolean started;

    private boolean fed;

    /** At most one of these is set. Without a refill, it is what the collection and the draft together show. */
    private @Nullable Supply supply;

    private @Nullable RowError failure;
    private @Nullable Refill refill;

    /** Set while a subsource with a plugin has a supply. */
    private @Nullable PluginFeed plugin;

    /** What the plugin has given a subsource that is to start once it has all of its first contents. */
    private @Nullable List<Delta> firstContents;

    /** The mirror that was last recorded as feeding the plugin's subsource, or 0 for none. */
    private long recordedMirror;

    /** Takes up a subsource as it is stored. It is cut off until it is told of a table. */
    Feed(Subsource subsource, CollectionFrontier stored, Refill.Starter refills) {
        this.subsource = subsource;
        this.refills = refills;
        draft = refills.draft();
        started = stored.started();
        fed = stored.fedBy() != 0;
    }

    /** Goes on with the table that the stored collection already matches, if that can feed it. */
    void resume(Table table, Mirror named) {
        if (canStandIn(table.mirror(), named)) {
            attach(table);
            if (subsource.plugin() != null) {
                plugin = refills.toPlugin(table, subsource, true, PluginStage.Standing.COMPLETE);
                recordedMirror = table.mirror().id();
            }
        }
    }

    /**
     * Follows the mirror that a subsource names. Until that has started, the table that has fed it so far stands in, if
     * it can.
     *
     * @param sound the started mirrors that are not stale, by id
     */
    void feedFrom(Subsource wanted, Mirror named, Map<Long, Table> sound) {
        // Deltas of two types cannot be summed.
        boolean retyped =
                (!wanted.types().equals(subsource.types()) || !Objects.equals(wanted.plugin(), subsource.plugin()))
                        && (refill != null || plugin != null || draft.changes(wanted.id()));
        boolean redefined = !wanted.equals(subsource);
        subsource = wanted;
        Table current = supply == null ? null : supply.table();
        Table target = sound.get(named.id());
        if (current == null
                || retyped
                || !sound.containsKey(current.mirror().id())
                || !canStandIn(current.mirror(), named)) {
            cutOff();
            if (target != null) {
                refillFrom(target);
            }
        } else if (target != null && target.mirror().id() != current.mirror().id()) {
            attach(target);
            if (refill == null && plugin == null) {
                draft.feed(subsource.id(), named.id());
            }
        } else if (redefined || !current.mirror().equals(requireNonNull(supply).mirror())) {
            attach(current);
        }
    }

    /** Computes the subsource anew from a table, and goes on with that. Only the difference shows. */
    void refillFrom(Table table) {
        cutOff();
        attach(table);
        if (subsource.plugin() == null) {
            refill = refills.from(table, subsource, started);
        } else {
            plugin = refills.toPlugin(
                    table, subsource, started, fed ? PluginStage.Standing.AWAITED : PluginStage.Standing.UNREAD);
            firstContents = started ? null : new ArrayList<>();
            recordedMirror = -1;
        }
    }

    /** Makes the subsource's reads fail, and those of the views on it, from the step that shows it on. */
    void breakWith(Subsource wanted, String reason) {
        RowError error = RowError.broken(wanted.name().toString(), reason);
        subsource = wanted;
        if (!error.equals(failure)) {
            cutOff();
            failure = error;
            refill = refills.toFailure(error, subsource, started);
        }
    }

    /** Stops all changes to the collection, those in the draft included. */
    void cutOff() {
        detach();
        if (refill != null) {
            refill.cancel();
        }
        if (plugin != null) {
            plugin.cancel();
        }
        plugin = null;
        firstContents = null;
        refill = null;
        failure = null;
        draft.forget(subsource.id());
    }

    /** How it follows from the table that it is attached to. */
    Projection projection() {
        return requireNonNull(supply).projection();
    }

    /** Takes what its projection makes of a change of its table's rows. */
    void follow(Delta delta) {
        if (plugin == null) {
            change(delta);
        } else {
            plugin.follow(delta);
        }
    }

    /** Sets its plugin to work. All of a source's plugins begin before any is waited for. */
    void beginPlugin() {
        if (plugin != null) {
            plugin.begin();
        }
    }

    /** Spends idle time on its plugin's ledger. Returns whether there is more to do. */
    boolean compact(long budgetRows) {
        return plugin != null && plugin.compact(budgetRows);
    }

    /** Takes what its plugin gives in time. */
    void settlePlugin() {
        if (plugin == null || plugin.isLoading()) {
            return;
        }
        List<Delta> changes = plugin.take();
        if (firstContents != null) {
            firstContents.addAll(changes);
            if (plugin.isSettled()) {
                refill = refills.first(subsource, firstContents);
                firstContents = null;
            }
            return;
        }
        changes.forEach(this::change);
        if (hasUnrecordedMirror()) {
            recordMirror();
        }
    }

    /** Whether it has something for the draft, or its plugin something to begin, even if the log has not moved. */
    boolean isDue() {
        return hasFinishedRefill() || (plugin != null && (plugin.isDue() || hasUnrecordedMirror()));
    }

    private boolean hasUnrecordedMirror() {
        return refill == null && firstContents == null && !isLoadingPlugin() && feedingMirror() != recordedMirror;
    }

    private void recordMirror() {
        recordedMirror = feedingMirror();
        draft.feed(subsource.id(), recordedMirror);
    }

    private long feedingMirror() {
        return supply == null || (plugin != null && !plugin.isCurrent())
                ? 0
                : supply.mirror().id();
    }

    private boolean isLoadingPlugin() {
        return plugin != null && plugin.isLoading();
    }

    private void change(Delta delta) {
        if (refill == null) {
            draft.change(subsource.id(), delta);
        } else {
            refill.add(delta);
        }
    }

    private boolean hasFinishedRefill() {
        return refill != null && refill.isDone() && (plugin == null || plugin.isSettled());
    }

    /** Puts a refill in the draft, if one is done. */
    void finishRefill() {
        if (refill != null && hasFinishedRefill()) {
            draft.change(subsource.id(), refill.take());
            recordMirror();
            if (!started) {
                draft.start(subsource.id(), refill.written());
            }
            refill = null;
        }
    }

    /** Whether a commit now would show this subsource at an earlier state of upstream than the others. */
    boolean holdsSource() {
        return fed && (refill != null || isLoadingPlugin() || (supply == null && failure == null));
    }

    void taken(Step step) {
        Long mirrorId = step.feeds().get(subsource.id());
        if (mirrorId != null) {
            started = true;
            fed = mirrorId != 0;
        }
    }

    private void attach(Table table) {
        detach();
        supply = new Supply(table, table.mirror(), new Projection(table.mirror(), subsource));
        table.feeds().add(this);
    }

    private void detach() {
        if (supply != null) {
            supply.table().feeds().remove(this);
            supply = null;
        }
    }

    /** Whether one mirror gives the subsource what the other does. That includes its errors, which name upstream keys. */
    private boolean canStandIn(Mirror mirror, Mirror named) {
        UpstreamTable table = mirror.table();
        return mirror.id() == named.id()
                || (table.isSameTableAs(named.table())
                        && keyIds(table).equals(keyIds(named.table()))
                        && subsource.upstreamColumns().stream()
                                .allMatch(id -> table.find(id).isPresent()
                                        && generation(table, id).equals(generation(named.table(), id))));
    }

    private static List<String> keyIds(UpstreamTable table) {
        return table.key().stream()
                .map(column -> table.columns().get(column).id())
                .toList();
    }

    private static Optional<String> generation(UpstreamTable table, String columnId) {
        return table.findGenerated(columnId).map(GeneratedColumn::version);
    }
}
