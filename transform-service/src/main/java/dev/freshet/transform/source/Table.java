package dev.freshet.transform.source;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.transform.mirror.LabelCheck;
import dev.freshet.transform.mirror.MirrorRows;
import java.util.HashSet;
import java.util.Set;

/** A mirror that has started, and the feeds that get its changes. One thread at a time uses it. */
final class Table {
    private final MirrorRows rows;
    private final Uncommitted changes;
    private final Set<Feed> feeds = new HashSet<>();

    Table(Mirror mirror, Run contents) {
        rows = new MirrorRows(mirror, contents);
        changes = new Uncommitted(contents.order());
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
    }

    /** Moves the changes since the last call into the draft, with those that follow from them. */
    void seal(Draft draft) {
        Delta change = changes.take();
        draft.change(mirror().id(), change);
        feeds.forEach(feed -> feed.follow(change.rows()));
    }
}
