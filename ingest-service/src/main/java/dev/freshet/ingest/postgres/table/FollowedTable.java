package dev.freshet.ingest.postgres.table;

import dev.freshet.ingest.postgres.table.RelationShape.Attribute;
import dev.freshet.model.catalog.Mirror;
import java.util.List;

/** A mirror whose table, in this shape, matched its pin. */
public record FollowedTable(Mirror mirror, TableShape shape, Pin pin) {
    public static long oidOf(Mirror mirror) {
        return Long.parseLong(mirror.table().id());
    }

    /** For each of the mirror's columns, its place in the tuples that the stream has for a member. */
    public int[] places(RelationShape member) {
        List<String> streamed =
                shape.streamedColumns(member).stream().map(Attribute::name).toList();
        return shape.columnNames(mirror.table()).stream()
                .mapToInt(streamed::indexOf)
                .toArray();
    }
}
