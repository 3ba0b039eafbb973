package dev.freshet.ingest.mysql.history;

import dev.freshet.ingest.mysql.table.MysqlTable;
import dev.freshet.ingest.mysql.value.MysqlColumn;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a mirror's columns are in the binlog's rows, and what they and their table are called there.
 *
 * @param slots one for each column of the table, in order
 * @param keyIndex the index that keeps the mirror's key unique; null if it has no key
 * @param from the position from which it holds. Whatever begins before that is left to the mirror's snapshot.
 */
public record Layout(
        TableName table, List<Slot> slots, @Nullable String keyIndex, long from) {
    /** A column of the table, which is {@code followed} if the mirror has it. */
    public record Slot(String name, @Nullable Followed followed) {
        Slot renamed(String newName) {
            return new Slot(newName, followed);
        }
    }

    /** A column's place in the mirror, and its type. */
    public record Followed(int index, MysqlColumn column) {}

    public Layout {
        slots = List.copyOf(slots);
    }

    /** Lays out a mirror's table, under today's names, that has no {@linkplain MysqlTable#difference difference} */
    public static Layout of(MysqlTable shape, UpstreamTable pinned, long from) {
        Map<MysqlColumn, Followed> followed = new HashMap<>();
        for (int index = 0; index < pinned.columns().size(); index++) {
            MysqlColumn column =
                    shape.column(pinned.columns().get(index).name()).orElseThrow();
            followed.put(column, new Followed(index, column));
        }
        List<Slot> slots = shape.columns().stream()
                .map(column -> new Slot(column.name(), followed.get(column)))
                .toList();
        String keyIndex = shape.keyFor(pinned).map(MysqlTable.Key::index).orElse(null);
        return new Layout(new TableName(shape.schema(), shape.name()), slots, keyIndex, from);
    }

    public Layout notBefore(long position) {
        return new Layout(table, slots, keyIndex, Math.max(from, position));
    }

    /** A mirror's table under the names that it has here. */
    public UpstreamTable name(UpstreamTable recorded) {
        List<UpstreamColumn> columns = new ArrayList<>(recorded.columns());
        for (Slot slot : slots) {
            if (slot.followed() != null) {
                UpstreamColumn column = columns.get(slot.followed().index());
                columns.set(slot.followed().index(), new UpstreamColumn(column.id(), slot.name(), column.type()));
            }
        }
        return new UpstreamTable(
                recorded.id(), table.schema(), table.name(), columns, recorded.key(), recorded.origin());
    }

    Layout renamed(TableName name) {
        return new Layout(name, slots, keyIndex, from);
    }

    /** Fails if rows may share the mirror's key once an index is gone. */
    void checkWithout(String index) {
        if (index.equalsIgnoreCase(keyIndex)) {
            throw new Unfollowable("its "
                    + (index.equalsIgnoreCase("PRIMARY") ? "primary key" : "key \"" + index + "\"") + " was dropped");
        }
    }
}
