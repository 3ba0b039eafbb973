package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.transform.mirror.LabelCheck;
import dev.freshet.transform.mirror.MirrorRows;
import dev.freshet.transform.subsource.Projection;
import dev.freshet.transform.subsource.Projections;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A mirror that has started, and the feeds that get its changes. One thread at a time uses it. */
final class Table {
    private static final Duration IDLE = Duration.ofSeconds(2);

    private final MirrorRows rows;
    private final Uncommitted changes;
    private final Set<Feed> feeds = new LinkedHashSet<>();
    private Projections projections = new Projections(List.of());
    private long changedAtNanos = System.nanoTime();

    Table(Mirror mirror, Run contents) {
        this(new MirrorRows(mirror, contents));
    }

    Table(MirrorRows rows) {
        this.rows = rows;
        changes = new Uncommitted(rows.trace().order());
    }

    Mirror mirror() {
        return rows.mirror();
    }

    MirrorRows rows() {
        return rows;
    }

    Set<Feed> feeds() {
        return feeds;
    }

    void apply(Batch operations) {
        Run change = rows.apply(operations);
        LabelCheck.require(mirror(), change);
        changes.add(Delta.of(change));
        changedAtNanos = System.nanoTime();
    }

    /** If it is idle, shrinks its rows and its plugins' ledgers towards what is live. Returns whether there is more to do. */
    boolean compact(long budgetRows) {
        return System.nanoTime() - changedAtNanos > IDLE.toNanos()
                && (rows.compact(budgetRows) || feeds.stream().anyMatch(feed -> feed.compact(budgetRows)));
    }

    /** Moves the changes since the last call into the draft, with those that follow from them. */
    void seal(Draft draft) {
        Delta change = changes.take();
        draft.change(mirror().id(), change);
        List<Feed> followers = List.copyOf(feeds);
        List<Projection> wanted = followers.stream().map(Feed::projection).toList();
        if (!wanted.equals(projections.projections())) {
            projections = new Projections(wanted);
        }
        Iterator<Delta> deltas =
                projections.apply(change.rows().batches().iterator()).iterator();
        followers.forEach(feed -> feed.follow(deltas.next()));
    }
}
