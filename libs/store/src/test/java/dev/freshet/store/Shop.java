package dev.freshet.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.KeyspaceIds;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.store.collection.CollectionStatistics;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.s3.BlobSettings;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** A store with one source, its mirror, a subsource and views on it, and short ways to change them. */
public final class Shop implements AutoCloseable {
    public static final Duration TERM = Duration.ofMinutes(5);
    public static final List<Field> COLUMNS = List.of(new Field("id", Type.BIGINT));
    public static final RowOrder ORDER = RowOrder.of(List.of(Type.BIGINT, Type.BYTEA), List.of(0));
    public static final Secret SECRET = new Secret(1, "shop_password", "sealed");
    public static final Source SOURCE =
            new Source(2, "shop", SourceKind.POSTGRES, "postgresql://app@db/shop", 1L, false);
    public static final Mirror MIRROR = new Mirror(
            3,
            2,
            new UpstreamTable(
                    "16384", "public", "orders", List.of(new UpstreamColumn("1", "id", Type.BIGINT)), List.of(0)));
    public static final Subsource ORDERS = subsource(4, "orders");

    public final TestDatabase database;
    public final Store store;
    public final Lease lease;

    public Shop() {
        this(TestPostgres.shared().newDatabase());
    }

    public Shop(TestDatabase database) {
        this(database, BlobSettings.IN_STORE);
    }

    public Shop(TestDatabase database, BlobSettings blobs) {
        this.database = database;
        store = Store.open(database.url(), blobs);
        lease = store.leases().acquire("shop", TERM).block();
        create(SECRET, SOURCE, MIRROR, ORDERS);
    }

    public static Subsource subsource(long id, String name) {
        return new Subsource(id, new QualifiedName("public", name), 2, 3, COLUMNS, List.of("1"), List.of(0));
    }

    public static View view(long id, Long... inputs) {
        return new View(
                id,
                new QualifiedName("public", "view" + id),
                List.of(),
                "SELECT",
                List.of(COLUMNS.get(0), HiddenColumn.KEYSPACE_ID.field()),
                List.of(0),
                List.of(new View.Binding(new QualifiedName("public", "inputs"), List.of(inputs))));
    }

    /** A positive id is inserted, and a negative one deleted. */
    public static Delta delta(long... ids) {
        long[] values = Arrays.stream(ids).map(Math::abs).toArray();
        long[] diffs = Arrays.stream(ids).map(Long::signum).toArray();
        return Delta.of(Run.of(
                ORDER,
                new Batch(
                        List.of(LongColumn.of(values), KeyspaceIds.toColumn(new long[ids.length])),
                        diffs,
                        ids.length)));
    }

    /** Enough rows, that compress badly enough, to need blobs. */
    public static Delta largeDelta(int rows) {
        return delta(new Random(rows).longs(rows, 1, Long.MAX_VALUE).toArray());
    }

    /** The sum of deltas, as a count for each id. */
    public static Map<Long, Long> counts(List<Delta> deltas) {
        Map<Long, Long> counts = new HashMap<>();
        for (Delta delta : deltas) {
            for (Batch batch : delta.rows().batches()) {
                for (int row = 0; row < batch.size(); row++) {
                    counts.merge(((LongColumn) batch.column(0)).get(row), batch.diff(row), Long::sum);
                }
            }
        }
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    public static Consumer<Throwable> failure(ErrorCode code, String... fragments) {
        return thrown -> assertThat(thrown).isInstanceOfSatisfying(FreshetException.class, failure -> {
            assertThat(failure.code()).isEqualTo(code);
            assertThat(failure.detail() + " " + failure.hint()).contains(fragments);
        });
    }

    public Catalog create(CatalogObject... objects) {
        Catalog base = store.catalog().current().block();
        Catalog draft = base;
        for (CatalogObject object : objects) {
            draft = draft.with(object);
        }
        return store.catalog().commit(base, draft, List.of("CREATE"), "test").block();
    }

    public Catalog drop(CatalogObject... objects) {
        Catalog base = store.catalog().current().block();
        Catalog draft = base;
        for (CatalogObject object : objects) {
            draft = draft.without(object.id());
        }
        return store.catalog().commit(base, draft, List.of("DROP"), "test").block();
    }

    public Frontiers frontiers() {
        return store.timeline().fresh().block();
    }

    public CollectionFrontier frontier(Stored collection) {
        return frontiers().collection(collection.id()).orElseThrow();
    }

    public Cursor cursor() {
        return frontiers().source(SOURCE.id()).orElseThrow().applied();
    }

    public long start(Stored collection, Delta contents) {
        return commit(cursor().sequence(), Map.of(collection.id(), contents), Set.of(collection.id()));
    }

    /** Changes {@link #ORDERS}, and returns the time. */
    public long change(Delta delta) {
        return commit(cursor().sequence(), Map.of(ORDERS.id(), delta), Set.of());
    }

    public long commit(long sequence, Map<Long, Delta> deltas, Set<Long> starting) {
        return store.collections()
                .commitSource(lease, new SourceCommit(SOURCE.id(), cursor(), sequence, deltas, starting))
                .block()
                .time();
    }

    public long tick() {
        store.timeline().tick(Duration.ZERO).block();
        return frontiers().clock();
    }

    public Map<Long, Long> contents(Stored collection, long time) {
        return counts(store.collections().contents(collection, time).block());
    }

    public CollectionStatistics statistics(Stored collection) {
        return store.collections().statistics().block().get(collection.id());
    }

    public long count(String table) {
        return Long.parseLong(database.value("SELECT count(*) FROM freshet." + table));
    }

    /** Collects garbage as if every grace period had passed. */
    public void collectEverything() {
        store.snapshots().collectGarbage().block();
        database.execute("UPDATE freshet.loose_blob SET expires_at = '-infinity'");
        store.collectGarbage().block();
    }

    @Override
    public void close() {
        store.close();
    }
}
