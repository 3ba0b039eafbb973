package dev.freshet.store.payload;

import dev.freshet.store.database.Database;
import java.util.List;
import reactor.core.publisher.Mono;

/** Blobs in a table of the store's own database. */
public final class PostgresBlobs implements Blobs {
    private final Database database;

    public PostgresBlobs(Database database) {
        this.database = database;
    }

    @Override
    public Mono<Void> put(String key, byte[] bytes) {
        return database.run("INSERT INTO blob VALUES ($1, $2) ON CONFLICT DO NOTHING", key, bytes);
    }

    @Override
    public Mono<byte[]> get(String key) {
        return database.row("SELECT data FROM blob WHERE key = $1", row -> row.get("data", byte[].class), key);
    }

    @Override
    public Mono<Void> delete(List<String> keys) {
        return database.run("DELETE FROM blob WHERE key = ANY ($1::text[])", (Object) keys.toArray(String[]::new));
    }
}
