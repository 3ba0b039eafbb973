package dev.freshet.ingest.postgres;

import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.Sql;
import java.sql.SQLException;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Takes out of a source's own publication the tables whose updates and deletes fail because they are in it. It needs
 * neither the stream nor the store. A session notices that such a table has left, and gives its mirror up.
 */
final class WriteGuard {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** Row filters and column lists, which PostgreSQL 14 lacks, are never ours, and can make writes fail too. */
    private static final String HARMED = """
            SELECT c.oid::regclass::text
            FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid JOIN pg_class c ON c.oid = prrelid
            WHERE pubname = ? AND (
                coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL
                OR CASE relreplident
                    WHEN 'f' THEN EXISTS (
                        SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 'v' AND NOT attisdropped)
                    ELSE NOT EXISTS (
                        SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
                          AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END)
                    END)""";

    private WriteGuard() {}

    /** Ends only with an error. */
    static Mono<Void> run(Address address, String publication) {
        return Mono.using(
                () -> Link.prompt(address, "guard"),
                link -> Flux.interval(Duration.ZERO, INTERVAL)
                        .onBackpressureDrop()
                        .concatMap(tick -> link.run(sql -> release(sql, publication)), 0)
                        .then());
    }

    private static void release(Sql sql, String publication) throws SQLException {
        for (String table : sql.strings(HARMED, publication)) {
            sql.execute("ALTER PUBLICATION " + publication + " DROP TABLE ONLY " + table);
        }
    }
}
