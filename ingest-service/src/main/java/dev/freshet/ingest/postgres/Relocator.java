package dev.freshet.ingest.postgres;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.ShapeReader;
import dev.freshet.ingest.postgres.table.TableChecks;
import dev.freshet.ingest.postgres.table.TableShape;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Relocated;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds again tables that were described earlier. */
final class Relocator {
    private static final String FIND = """
            SELECT c.oid::int8 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE (c.oid = ?::oid AND relkind IN ('r', 'p')) OR (nspname = ?::name AND relname = ?::name)
            ORDER BY c.oid = ?::oid DESC LIMIT 1""";

    private Relocator() {}

    static List<Relocated> relocate(
            Sql sql, Address address, @Nullable String givenPublication, List<UpstreamTable> tables)
            throws SQLException {
        ServerChecks.checkPrimary(sql, address);
        String origin = ShapeReader.origin(sql);
        Access access = Access.read(sql, givenPublication);
        List<Long> oids = new ArrayList<>();
        for (UpstreamTable table : tables) {
            // Nothing has the OID 0.
            long oid = table.origin().equals(origin) ? Long.parseLong(table.id()) : 0;
            List<Long> found = sql.list(FIND, row -> row.getLong(1), oid, table.schema(), table.name(), oid);
            oids.add(found.isEmpty() ? 0 : found.get(0));
        }
        Map<Long, TableShape> shapes = ShapeReader.read(sql, oids, "");
        return IntStream.range(0, tables.size())
                .mapToObj(index -> judge(tables.get(index), shapes.get(oids.get(index)), access, origin))
                .toList();
    }

    private static Relocated judge(UpstreamTable known, @Nullable TableShape shape, Access access, String origin) {
        if (shape == null) {
            String fate = known.origin().equals(origin) ? " was dropped" : " does not exist in this database";
            return new Relocated(null, "the upstream table " + known.schema() + "." + known.name() + fate);
        }
        return TableChecks.unusable(shape)
                .or(() -> access.obstacle(shape))
                .map(why -> new Relocated(null, why.detail() + ". " + why.hint()))
                .orElseGet(() -> new Relocated(shape.describe(), null));
    }
}
