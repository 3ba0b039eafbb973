package dev.freshet.ingest.postgres.table;

import dev.freshet.ingest.postgres.table.RelationShape.Attribute;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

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

    /** For each of the mirror's columns, the OID of its type. */
    public long[] typeOids(RelationShape member) {
        List<Attribute> streamed = shape.streamedColumns(member);
        return Arrays.stream(places(member))
                .mapToLong(place -> streamed.get(place).typeOid())
                .toArray();
    }

    /** Present if the mirror's record is out of date, though its rows are right. */
    Optional<Verdict.Drift> drift() {
        UpstreamTable recorded = mirror.table();
        UpstreamTable today = shape.describe();
        boolean same = today.schema().equals(recorded.schema())
                && today.name().equals(recorded.name())
                && today.readable().containsAll(recorded.readable());
        return same ? Optional.empty() : Optional.of(new Verdict.Drift(recorded, today));
    }
}
