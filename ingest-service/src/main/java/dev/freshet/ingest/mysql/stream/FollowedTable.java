package dev.freshet.ingest.mysql.stream;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.ingest.mysql.binlog.Event;
import dev.freshet.ingest.mysql.binlog.RowImage;
import dev.freshet.ingest.mysql.binlog.RowShape;
import dev.freshet.ingest.mysql.binlog.Rows;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.history.Unfollowable;
import dev.freshet.ingest.mysql.table.MysqlTable;
import dev.freshet.ingest.mysql.value.ValueForm;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.store.source.Operations;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One mirror, where its columns are today, and its operations that have not been handed on. */
final class FollowedTable {
    private final OperationBuffer buffer;
    private final ValueForm[] forms;
    private final int[] places;

    /** Whether each column is needed to find an old row. */
    private final boolean[] identifying;

    private Mirror mirror;
    private Layout layout;

    FollowedTable(Mirror mirror, Layout layout) {
        this.mirror = mirror;
        this.layout = layout;
        int width = mirror.memberColumn();
        buffer = new OperationBuffer(width);
        forms = new ValueForm[width];
        places = new int[width];
        identifying = new boolean[width];
        mirror.key().stream().filter(index -> index < width).forEach(index -> identifying[index] = true);
        lay(layout);
    }

    Mirror mirror() {
        return mirror;
    }

    Layout layout() {
        return layout;
    }

    OperationBuffer buffer() {
        return buffer;
    }

    /** The mirror's table under the names that the stream has come to. */
    UpstreamTable named() {
        return layout.name(mirror.table());
    }

    void record(Mirror recorded) {
        mirror = recorded;
    }

    void lay(Layout changed) {
        layout = changed;
        for (int place = 0; place < changed.slots().size(); place++) {
            Layout.Followed followed = changed.slots().get(place).followed();
            if (followed != null) {
                places[followed.index()] = place;
                forms[followed.index()] = ValueForm.of(followed.column());
            }
        }
    }

    /** Catches a change of the table that the binlog was not told of. */
    void check(RowShape shape) {
        if (shape.width() != layout.slots().size()) {
            throw new Unfollowable("its rows have " + shape.width() + " columns in the binlog, where "
                    + layout.slots().size() + " were known");
        }
        for (int place : places) {
            Layout.Slot slot = layout.slots().get(place);
            if (!shape.holds(place, requireNonNull(slot.followed()).column().dataType())) {
                throw new Unfollowable("column \"" + slot.name() + "\" has another type in the binlog");
            }
        }
    }

    /** Appends the operations of an event, and returns about how much memory they take. */
    long append(Event event, RowShape shape, long position) throws IOException {
        if (Rows.isPartialJson(event)) {
            throw new Unfollowable(
                    "an update was logged as edits of JSON; every session needs binlog_row_value_options = ''");
        }
        Rows rows = new Rows(event, shape);
        RowImage before = whole(rows.before());
        RowImage after = whole(rows.after());
        long bytes = 0;
        while (rows.next()) {
            if (before == null) {
                bytes += append(Operations.INSERT, requireNonNull(after), false, position);
            } else if (after == null) {
                bytes += append(Operations.DELETE, before, true, position);
            } else if (differ(before, after, false)) {
                if (differ(before, after, true)) {
                    bytes += append(Operations.UPDATE_FROM, before, true, position);
                }
                bytes += append(Operations.UPDATE, after, false, position);
            }
        }
        return bytes;
    }

    private @Nullable RowImage whole(@Nullable RowImage image) {
        if (image != null && !Arrays.stream(places).allMatch(image::has)) {
            throw new Unfollowable(
                    "a row was logged without some columns; every session needs binlog_row_image = FULL");
        }
        return image;
    }

    private boolean differ(RowImage before, RowImage after, boolean onlyIdentity) {
        for (int column = 0; column < places.length; column++) {
            if ((identifying[column] || !onlyIdentity) && !before.isSameAt(places[column], after)) {
                return true;
            }
        }
        return false;
    }

    private long append(long operation, RowImage image, boolean onlyIdentity, long position) {
        long bytes = 0;
        for (int column = 0; column < places.length; column++) {
            BytesColumn.Builder out = buffer.values(column);
            bytes -= out.byteCount();
            if (identifying[column] || !onlyIdentity) {
                image.copy(places[column], forms[column], out);
            } else {
                out.appendNull();
            }
            bytes += out.byteCount();
        }
        return bytes + buffer.endRow(operation, MysqlTable.MEMBER, position);
    }
}
