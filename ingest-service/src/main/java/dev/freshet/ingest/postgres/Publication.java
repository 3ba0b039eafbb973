package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.Pin;
import dev.freshet.ingest.postgres.table.PublicationName;
import dev.freshet.ingest.postgres.table.RelationShape;
import dev.freshet.ingest.postgres.table.ShapeReader;
import dev.freshet.ingest.postgres.table.TableChecks;
import dev.freshet.ingest.postgres.table.TableShape;
import dev.freshet.model.catalog.Mirror;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A source's publication. Our own lists members and never a partitioned table; a given one is only ever read. */
final class Publication {
    private static final String MEMBERS = """
            SELECT prrelid::int8, prrelid::regclass::text
            FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?""";

    private final Sql sql;
    private final String name;
    private final boolean given;

    Publication(Sql sql, PublicationName publication) {
        this.sql = sql;
        this.name = publication.name();
        this.given = publication.given();
    }

    /** Makes ours anew and empty, or throws if the given one will not do. */
    void renew() throws SQLException {
        if (given) {
            GivenPublication.read(sql, name);
            return;
        }
        drop();
        sql.execute("CREATE PUBLICATION " + name
                + (ShapeReader.streamsGeneratedColumns(sql) ? " WITH (publish_generated_columns = stored)" : ""));
    }

    void drop() throws SQLException {
        if (!given) {
            sql.execute("DROP PUBLICATION IF EXISTS " + name);
        }
    }

    /** Unpublishes all other relations. */
    void retain(Set<Long> oids) throws SQLException {
        if (given) {
            return;
        }
        for (Map.Entry<Long, String> member : members().entrySet()) {
            if (!oids.contains(member.getKey())) {
                sql.execute("ALTER PUBLICATION " + name + " DROP TABLE ONLY " + member.getValue());
            }
        }
    }

    /**
     * Publishes a mirror's table and pins it. Adding a table locks its definition, so the check that follows in the same
     * transaction is final, and no writer ever sees a table published that fails it.
     *
     * @throws FreshetException if the table cannot be followed as the mirror describes it
     */
    FollowedTable publish(Mirror mirror) throws SQLException {
        TableShape before = shapeOf(mirror);
        Access access = Access.read(sql, given ? name : null);
        TableChecks.unusable(before).or(() -> access.obstacle(before)).ifPresent(why -> {
            throw Pin.changed(mirror.table(), why.detail());
        });
        Set<Long> published = members().keySet();
        sql.execute("BEGIN");
        try {
            for (RelationShape member : before.members()) {
                if (!given && !published.contains(member.oid())) {
                    sql.execute("ALTER PUBLICATION " + name + " ADD TABLE ONLY " + member.sqlName());
                }
            }
            TableShape shape = shapeOf(mirror);
            long from = sql.number("SELECT (pg_current_wal_insert_lsn() - '0/0')::int8");
            Pin pin = Pin.of(mirror.table(), shape, from);
            sql.execute("COMMIT");
            return new FollowedTable(mirror, shape, pin);
        } catch (FreshetException e) {
            sql.execute("ROLLBACK");
            throw e;
        }
    }

    private TableShape shapeOf(Mirror mirror) throws SQLException {
        long oid = FollowedTable.oidOf(mirror);
        TableShape shape = ShapeReader.read(sql, List.of(oid), name).get(oid);
        if (shape == null) {
            throw Pin.dropped(mirror.table());
        }
        return shape;
    }

    /** Names by OID. */
    private Map<Long, String> members() throws SQLException {
        return sql.list(MEMBERS, row -> Map.entry(row.getLong(1), row.getString(2)), name).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
