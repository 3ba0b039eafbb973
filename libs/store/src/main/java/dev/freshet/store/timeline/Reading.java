package dev.freshet.store.timeline;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * One consistent reading of the clock, the collections and the logs, and what follows from it. This process's own commits
 * move it on as they moved the store. One thread uses it at a time.
 */
final class Reading {
    private final long catalogTime;
    private final Map<Long, CollectionRow> rows;
    private final Map<Long, SourceFrontier> sources;
    private final Map<Long, Long> uppers = new HashMap<>();
    private long clock;

    Reading(long clock, long catalogTime, Map<Long, CollectionRow> rows, Map<Long, SourceFrontier> sources) {
        this.clock = clock;
        this.catalogTime = catalogTime;
        this.rows = rows;
        this.sources = sources;
    }

    Frontiers frontiers() {
        Map<Long, CollectionFrontier> collections = new HashMap<>();
        rows.forEach((id, row) -> collections.put(id, row.frontier(upper(id))));
        return new Frontiers(clock, catalogTime, collections, sources);
    }

    /**
     * How far the since of each collection could move, if it can at all. That stays safe however late it is applied:
     * uppers only grow, and a view that is not in this reading is created after its clock.
     */
    Map<Long, Long> sinceLimits() {
        Map<Long, Long> limits = new HashMap<>();
        rows.forEach((id, row) -> {
            CollectionFrontier frontier = row.frontier(upper(id));
            limits.merge(id, frontier.upper() - 1, Math::min);
            row.inputs().forEach(input -> limits.merge(input, frontier.readsFrom(), Math::min));
        });
        limits.entrySet()
                .removeIf(limit ->
                        limit.getValue() <= row(limit.getKey()).stored().since());
        return limits;
    }

    /** Takes in a commit, unless it has it already. False, with nothing changed, if it lacks what came before that. */
    boolean include(OwnCommit commit) {
        if (commit instanceof OwnCommit.Logged logged) {
            return include(logged);
        }
        return commit instanceof OwnCommit.Applied applied ? include(applied) : include((OwnCommit.Stepped) commit);
    }

    private boolean include(OwnCommit.Logged entry) {
        SourceFrontier log = sources.get(entry.sourceId());
        if (log != null && log.loggedSequence() < entry.sequence()) {
            sources.put(entry.sourceId(), new SourceFrontier(entry.sequence(), entry.position(), log.applied()));
        }
        return log != null;
    }

    private boolean include(OwnCommit.Applied step) {
        long time = step.cursor().time();
        if (clock >= time) {
            return true;
        }
        SourceFrontier log = sources.get(step.sourceId());
        // At a time in between, anything may have changed.
        if (clock != step.clockBefore()
                || log == null
                || log.loggedSequence() < step.cursor().sequence()) {
            return false;
        }
        clock = time;
        sources.put(step.sourceId(), new SourceFrontier(log.loggedSequence(), log.loggedPosition(), step.cursor()));
        step.changed().forEach(id -> change(id, time, time));
        uppers.clear();
        return true;
    }

    private boolean include(OwnCommit.Stepped step) {
        CollectionRow view = rows.get(step.viewId());
        if (view == null || view.stored().since() == 0) {
            return false;
        }
        if (view.stored().upper() > step.upper()) {
            return true;
        }
        long upper = upper(step.viewId());
        boolean follows = step.lower() <= upper && step.upper() <= clock + 1;
        long nextChange = step.wakeTime();
        for (long input : view.inputs()) {
            follows &= step.upper() <= upper(input);
            // Only the store knows when the first such change was, and the view's next commit is due in any case.
            if (row(input).stored().lastChange() >= step.upper()) {
                nextChange = Math.min(nextChange, step.upper());
            }
        }
        if (!follows || upper >= step.upper()) {
            return view.stored().upper() == step.upper() && view.stored().failure() == null;
        }
        rows.put(step.viewId(), view.steppedTo(step.upper(), nextChange));
        if (!step.changeTimes().isEmpty()) {
            change(
                    step.viewId(),
                    step.changeTimes().get(0),
                    step.changeTimes().get(step.changeTimes().size() - 1));
        }
        uppers.clear();
        return true;
    }

    /** The store leaves out the batch of a collection that has been dropped, or has ended before it. */
    private void change(long id, long firstTime, long lastTime) {
        CollectionRow changed = rows.get(id);
        if (changed != null && firstTime < changed.stored().end()) {
            rows.put(id, changed.changedAt(lastTime));
            rows.replaceAll((other, row) -> row.inputs().contains(id) ? row.inputChangedAt(firstTime) : row);
        }
    }

    private long upper(long id) {
        Long known = uppers.get(id);
        if (known != null) {
            return known;
        }
        CollectionRow row = row(id);
        long upper = 0;
        if (row.stored().since() > 0) {
            upper = Math.min(Math.min(clock + 1, row.stored().end()), row.nextChange());
            for (long input : row.inputs()) {
                upper = Math.min(upper, upper(input));
            }
            upper = Math.max(upper, row.stored().upper());
        }
        uppers.put(id, upper);
        return upper;
    }

    private CollectionRow row(long id) {
        return requireNonNull(rows.get(id), "a view's input has no collection");
    }
}
