package dev.freshet.store.hold;

import dev.freshet.model.catalog.Hold;
import dev.freshet.store.database.Database;
import java.util.List;
import reactor.core.publisher.Mono;

/** Lists what is held, by name and by the readers of every process. */
public final class HoldListing {
    private static final String READERS = """
            SELECT h.reader, c.heir, greatest(h.time, c.since) AS time,
                   CASE WHEN $1 THEN bytes_after(ARRAY[c.heir], greatest(h.time, c.since)) ELSE 0 END AS bytes
            FROM live_reader_hold h JOIN collection c ON c.id = h.collection_id
            WHERE $1 OR h.refuses_compact ORDER BY 4""";

    /**
     * The earliest time that one process's readers of a kind hold of a relation.
     *
     * @param relationId the relation's newest generation, whichever they read
     * @param bytes the stored size of the changes after that time, if it was asked for
     */
    public record Held(String reader, long relationId, long time, long bytes) {}

    private final Database database;

    public HoldListing(Database database) {
        this.database = database;
    }

    /** Every reader's hold with its size, oldest first. */
    public Mono<List<Held>> readers() {
        return readers(true);
    }

    /** The readers' holds that refuse a {@code COMPACT} past them, oldest first, with no sizes. */
    public Mono<List<Held>> refusing() {
        return readers(false);
    }

    /** The stored size of the changes after a hold's time. */
    public Mono<Long> bytesKept(Hold hold) {
        return database.row(
                "SELECT bytes_after($1, $2) AS bytes",
                row -> row.number("bytes"),
                hold.keeps().toArray(Long[]::new),
                hold.time());
    }

    private Mono<List<Held>> readers(boolean all) {
        return database.rows(
                READERS,
                row -> new Held(row.text("reader"), row.number("heir"), row.number("time"), row.number("bytes")),
                all);
    }
}
