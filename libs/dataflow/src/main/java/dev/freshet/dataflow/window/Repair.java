package dev.freshet.dataflow.window;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.Splicer;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.trace.RowSink;
import dev.freshet.dataflow.trace.Search;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.dataflow.trace.Walker;
import java.util.ArrayDeque;
import java.util.List;

/**
 * Works out how a view's entries change in one step.
 *
 * <p>Each edit gets a patch: a stretch around it, grown until no entry outside can be affected. A patch takes in the edits
 * that it reaches, and the patch before it if they meet. Its margins grow geometrically, so the attempts that fall short
 * cost no more than the last.
 */
final class Repair {
    /** Enough for the nearest neighbours and the entries that show that nothing further is affected. */
    private static final int LEAST_MARGIN = 4;

    private static final int GROWTH = 2;

    private final Entries entries;
    private final Batch edits;
    private final Walker edited;
    private final Effort effort;
    private final RowSink changes;

    /** The patches of the current partition, which a later one may still take in. */
    private final ArrayDeque<Patch> patches = new ArrayDeque<>();

    /** The entries from {@code from} up to {@code to} are to be replaced. Those that are blank were never stored. */
    private record Patch(
            int firstEdit, int endOfEdits, long marginBefore, Batch stored, Batch computed, int from, int to) {}

    Repair(Entries entries, Trace stored, Batch edits, Step step) {
        this.entries = entries;
        this.edits = edits;
        this.edited = stored.plus(Run.ofSorted(entries.order, List.of(edits))).walker();
        this.effort = new Effort(step);
        this.changes = new RowSink(entries.order);
        step.hold(changes::retainedBytes, changes::sortedBytes);
    }

    Run run() {
        for (int edit = 0; edit < edits.size(); ) {
            if (edit > 0 && !inPartition(edit - 1, edit)) {
                applyPatches();
            }
            edit = new Attempt(edit).patch();
        }
        applyPatches();
        for (int edit = 0; edit < edits.size(); edit++) {
            changes.add(edits, edit, Math.min(0, edits.diff(edit)));
        }
        return changes.build();
    }

    private boolean inPartition(int edit, int otherEdit) {
        return entries.identity.compareKeys(entries.partitionKeys, edits, edit, edits, otherEdit) == 0;
    }

    private void applyPatches() {
        for (Patch patch : patches) {
            int edit = patch.firstEdit;
            for (int row = patch.from; row < patch.to; row++) {
                while (edit < patch.endOfEdits && compareToEdit(patch.stored, row, edit) > 0) {
                    edit++;
                }
                if (edit < patch.endOfEdits && compareToEdit(patch.stored, row, edit) == 0) {
                    changes.add(patch.computed, row, 1);
                } else if (entries.order.compare(patch.stored, row, patch.computed, row) != 0) {
                    changes.add(patch.stored, row, -1);
                    changes.add(patch.computed, row, 1);
                }
            }
        }
        patches.clear();
        effort.release();
    }

    private int compareToEdit(Batch rows, int row, int edit) {
        return entries.identity.compare(rows, row, edits, edit);
    }

    /** A patch in the making. */
    private final class Attempt {
        private int firstEdit;
        private int endOfEdits;
        private long marginBefore = LEAST_MARGIN;
        private long marginAfter = LEAST_MARGIN;

        Attempt(int edit) {
            firstEdit = edit;
            endOfEdits = edit + 1;
        }

        /** Returns the first edit that it left. */
        int patch() {
            while (true) {
                boolean openStart = walkToStart();
                Splicer rows = new Splicer(entries.order.types());
                boolean openEnd = walkToEnd(rows);
                if (rows.isEmpty() || settle(new Stretch(rows.take(), entries, openStart, openEnd, effort))) {
                    return endOfEdits;
                }
            }
        }

        /** Returns whether the partition may have earlier entries. */
        private boolean walkToStart() {
            while (true) {
                edited.seek((batch, row) -> compareToEdit(batch, row, firstEdit) < 0);
                long walked = 0;
                while (walked < marginBefore && edited.previous(entries.partitionKeys, edits, firstEdit)) {
                    walked++;
                }
                boolean open = walked == marginBefore;
                Patch last = patches.peekLast();
                if (last == null
                        || (open
                                && entries.identity.compare(
                                                last.stored, last.stored.size() - 1, edited.batch(), edited.row())
                                        < 0)) {
                    return open;
                }
                patches.removeLast();
                firstEdit = last.firstEdit;
                marginBefore = last.marginBefore;
                // Otherwise a long patch could be computed again for each of many edits that follow it.
                marginAfter = Math.max(marginAfter, last.stored.size());
            }
        }

        /** Gathers the entries, and returns whether the partition may have later ones. */
        private boolean walkToEnd(Splicer rows) {
            long missing = marginAfter;
            while (missing > 0 && edited.next(entries.partitionKeys, edits, firstEdit)) {
                Batch batch = edited.batch();
                int row = edited.row();
                rows.add(batch, row, 1);
                if (compareToEdit(batch, row, endOfEdits - 1) > 0) {
                    missing--;
                    while (endOfEdits < edits.size() && compareToEdit(batch, row, endOfEdits) >= 0) {
                        endOfEdits++;
                        missing = Math.max(missing, LEAST_MARGIN);
                    }
                }
                if (rows.size() % Batch.TARGET_ROWS == 0) {
                    effort.spend(edited.takeVisitedRows(), Batch.TARGET_ROWS * entries.bytesPerEntry(batch));
                }
            }
            effort.spend(edited.takeVisitedRows(), 0);
            while (missing > 0 && endOfEdits < edits.size() && inPartition(firstEdit, endOfEdits)) {
                endOfEdits++;
            }
            return missing == 0;
        }

        /** Makes a patch of the stretch or, if it is too short, widens the margins and returns false. */
        private boolean settle(Stretch stretch) {
            Batch stored = stretch.rows;
            Batch computed = entries.compute(stretch);
            int size = stretch.size();
            int firstChanged = Math.min(nearest(stored, firstEdit, true), firstDifference(stored, computed, 0, 1));
            int lastChanged =
                    Math.max(nearest(stored, endOfEdits - 1, false), firstDifference(stored, computed, size - 1, -1));
            int first = stretch.firstAffected(firstChanged);
            int last = stretch.lastAffected(lastChanged);
            boolean shortBefore = stretch.needsMoreBefore(first);
            boolean shortAfter = stretch.needsMoreAfter(last);
            if (shortBefore || shortAfter) {
                marginBefore += shortBefore ? (long) GROWTH * size : 0;
                marginAfter += shortAfter ? (long) GROWTH * size : 0;
                return false;
            }
            patches.add(new Patch(firstEdit, endOfEdits, marginBefore, stored, computed, first, last + 1));
            return true;
        }

        /** The entry that an edit adds or, if it removes one, the neighbour on one side. */
        private int nearest(Batch stored, int edit, boolean before) {
            int place = Search.first(0, stored.size(), row -> compareToEdit(stored, row, edit) >= 0);
            return Math.max(0, Math.min(stored.size() - 1, before && edits.diff(edit) < 0 ? place - 1 : place));
        }

        /** Going from one end, the first entry that carries something new, or else the place beyond the other end. */
        private int firstDifference(Batch stored, Batch computed, int from, int direction) {
            int row = from;
            while (row >= 0 && row < stored.size() && entries.carrySame(stored, computed, row)) {
                row += direction;
            }
            return row;
        }
    }
}
