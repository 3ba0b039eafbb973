package dev.freshet.store.s3;

import static dev.freshet.columns.error.ErrorCode.DAMAGED_DATA;
import static dev.freshet.columns.error.ErrorCode.STORE_UNAVAILABLE;
import static dev.freshet.store.Shop.ORDERS;
import static dev.freshet.store.Shop.SOURCE;
import static dev.freshet.store.Shop.counts;
import static dev.freshet.store.Shop.delta;
import static dev.freshet.store.Shop.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.sort.Delta;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.Shop;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.database.Cloning;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.TestS3;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class PlacedBlobsTest {
    private static final Delta FIRST = Shop.largeDelta(50_000);
    private static final Delta SECOND = Shop.largeDelta(50_001);

    private final TestS3 s3 = TestS3.shared();
    private final TestDatabase database = TestPostgres.shared().newDatabase();
    private final String prefix = s3.newPrefix();
    private final BlobSettings settings = settings(prefix, s3.endpoint());

    @Test
    void itIsTurnedOnBesideARunningProcessWhichThenSaysWhatItLacks() {
        try (Shop old = new Shop(database)) {
            long before = old.start(ORDERS, FIRST);
            try (Store store = Store.open(database.url(), settings)) {
                commit(old, store, SECOND);
                long after = commit(old, store, delta(1));

                assertThat(blobsOf(store)).hasSize(1);
                assertThat(old.count("blob")).isEqualTo(1);
                assertHolds(store, after, FIRST, SECOND, delta(1));
                assertHolds(old.store, before, FIRST);
                assertThatThrownBy(() -> old.contents(ORDERS, after))
                        .satisfies(failure(STORE_UNAVAILABLE, "started with no --blobs", "with --blobs " + prefix));

                old.drop(ORDERS);
                assertThatThrownBy(old::collectEverything).satisfies(failure(STORE_UNAVAILABLE, prefix));
                store.collectGarbage().block();
                assertThat(blobsOf(store)).isEmpty();
                assertThat(List.of(old.count("blob"), old.count("loose_blob"))).containsOnly(0L);
            }
        }
    }

    @Test
    void aStartWithWrongSettingsNamesTheCauseAndChangesNothing() {
        String key = TestS3.ACCESS_KEY;
        assertRefused(withKeys(key, "hunter2"), "SignatureDoesNotMatch", "freshet.s3.secret-key");
        assertRefused(withKeys("nobody", "hunter2"), "InvalidAccessKeyId", "freshet.s3.access-key");
        assertRefused(withKeys(TestS3.READ_ONLY_ACCESS_KEY, s3.secretKey()), "cannot write to", "s3:PutObject");
        assertRefused(settings("s3://absent/a", s3.endpoint()), "NoSuchBucket", "s3://absent/a", s3.endpoint());
        Store.open(database.url()).close();

        Store.open(database.url(), settings).close();

        assertRefused(BlobSettings.IN_STORE, "started with no --blobs", "with --blobs " + prefix);
        assertRefused(settings(prefix + "/other", s3.endpoint()), "with --blobs " + prefix + ".", "--move-blobs");
    }

    @Test
    void anOutageStopsOnlyWhatNeedsABlobAndLosesNothing() {
        try (FaultyProxy proxy = new FaultyProxy(s3.port());
                Shop shop = new Shop(database, settings(prefix, proxy.url(s3.endpoint())))) {
            long start = shop.start(ORDERS, FIRST);
            proxy.refuse();

            long small = shop.change(delta(1));
            assertThat(shop.store.collections().changes(ORDERS, start, small).block())
                    .hasSize(1);
            assertThatThrownBy(() -> shop.change(SECOND))
                    .satisfies(failure(STORE_UNAVAILABLE, "cannot write to " + prefix));
            assertThatThrownBy(() -> shop.contents(ORDERS, small))
                    .satisfies(failure(STORE_UNAVAILABLE, "cannot read from " + prefix));
            assertThatThrownBy(shop::collectEverything).satisfies(failure(STORE_UNAVAILABLE, prefix));
            assertThat(shop.count("loose_blob")).isEqualTo(1);

            proxy.heal();
            long healed = shop.change(SECOND);
            shop.collectEverything();
            assertHolds(shop.store, healed, FIRST, delta(1), SECOND);
            assertThat(blobsOf(shop.store)).hasSize(2);
            assertThat(shop.count("loose_blob")).isZero();
        }
    }

    @Test
    void aBlobIsCalledMissingOnlyInTheStoresOwnFolder() {
        try (Shop shop = new Shop(database, settings)) {
            long time = shop.start(ORDERS, FIRST);
            String folder = prefix + "/" + shop.store.identity();
            String blob = blobsOf(shop.store).get(0);

            s3.delete(folder + "/stamp");
            assertRefused(settings, "is not where this store left its blobs");
            move(settings);
            Store.open(database.url(), settings).close();

            s3.delete(folder + "/" + blob);
            assertThatThrownBy(() -> shop.contents(ORDERS, time)).satisfies(failure(DAMAGED_DATA, blob, "orders"));
            s3.delete(folder + "/stamp");
            assertThatThrownBy(() -> shop.contents(ORDERS, time)).satisfies(failure(STORE_UNAVAILABLE, folder));
            assertThatThrownBy(() -> move(settings)).satisfies(failure(STORE_UNAVAILABLE, "lacks 1 of 1", blob));
            assertRefused(settings, "is not where this store left its blobs");
        }
    }

    @Test
    void orphansAreDeletedOnceNoBackupNeedsThemAndNothingElseIs() {
        BlobSettings aWeek = new BlobSettings(
                prefix, s3.endpoint(), TestS3.REGION, TestS3.ACCESS_KEY, s3.secretKey(), true, Duration.ofDays(7));
        try (Shop shop = new Shop(database, aWeek);
                Shop neighbour = new Shop(TestPostgres.shared().newDatabase(), settings)) {
            Store.open(database.url(), settings).close();
            long neighbours = neighbour.start(ORDERS, FIRST);
            Subsource kept = Shop.subsource(5, "kept");
            shop.create(kept);
            long time = shop.start(kept, FIRST);
            List<String> used = blobsOf(shop.store);
            shop.start(ORDERS, SECOND);
            shop.drop(ORDERS);
            String folder = prefix + "/" + shop.store.identity();
            s3.put(folder + "/" + UUID.randomUUID(), "written after the backup that this store came from");
            s3.put(folder + "/notes.txt", "not a blob");

            shop.store.collectGarbage().block();
            assertThat(blobsOf(shop.store)).hasSize(4);
            assertThat(shop.count("loose_blob WHERE expires_at > now() + interval '6 days'"))
                    .isEqualTo(2);
            shop.collectEverything();

            assertThat(blobsOf(shop.store)).containsExactlyInAnyOrder(used.get(0), "notes.txt");
            assertThat(shop.contents(kept, time).size()).isEqualTo(50_000);
            assertHolds(neighbour.store, neighbours, FIRST);
        }
    }

    @Test
    void aCloneKeepsItsBlobsWhenItsOriginalDeletesItsOwn() {
        long time = startAndStop();
        String copy = copyOfStore();
        Cloning.run(PostgresUrl.parse(copy), null);

        try (Store clone = Store.open(copy, settings);
                Store original = Store.open(database.url(), settings)) {
            assertThat(blobsOf(clone)).hasSize(1).isEqualTo(blobsOf(original));
            dropAndCollect(original, database.url()).block();

            assertThat(blobsOf(original)).isEmpty();
            assertHolds(clone, time, FIRST);
        }
    }

    @Test
    void aCopyThatWasNotClonedDeletesNothingOfItsOriginals() {
        long time = startAndStop();
        String url = copyOfStore();

        try (Store copy = Store.open(url, settings);
                Store original = Store.open(database.url(), settings)) {
            original.collectGarbage().block();

            assertThatThrownBy(dropAndCollect(copy, url)::block)
                    .satisfies(failure(STORE_UNAVAILABLE, "another copy of this store", "--clone"));
            assertHolds(original, time, FIRST);
        }
    }

    @Test
    void blobsMoveToAnotherPrefixAndBackIntoTheStoreWhileAProcessOfTheOldPlaceIsFenced() {
        BlobSettings elsewhere = settings(s3.newPrefix(), s3.endpoint());
        try (Shop old = new Shop(database, settings)) {
            old.start(ORDERS, FIRST);
            database.execute("INSERT INTO freshet.loose_blob VALUES ('written, not yet committed', 'infinity')");
            move(elsewhere);

            assertThat(old.count("loose_blob WHERE NOT doomed")).isZero();
            assertThat(blobsOf(old.store)).hasSize(1);
            assertThatThrownBy(() -> old.change(SECOND)).satisfies(failure(STORE_UNAVAILABLE, elsewhere.url()));
            long time;
            try (Store store = Store.open(database.url(), elsewhere)) {
                time = commit(old, store, SECOND);
                assertHolds(store, time, FIRST, SECOND);
            }
            assertThatThrownBy(() -> old.contents(ORDERS, time)).satisfies(failure(STORE_UNAVAILABLE, elsewhere.url()));

            move(settings(null, s3.endpoint()));
            try (Store store = Store.open(database.url())) {
                assertHolds(store, time, FIRST, SECOND);
            }
        }
    }

    @Test
    void aMoveIsNotRecordedWhileABatchNeedsABlobThatItHasNotCopied() {
        startAndStop();
        try (Database store = new Database(PostgresUrl.parse(database.url()))) {
            BlobPlace place = BlobPlace.read(store).block();

            assertThatThrownBy(place.changeTo(store, null, List.of())::block).isInstanceOf(ConflictException.class);
            assertThat(BlobPlace.read(store).block()).isEqualTo(place);
        }
    }

    @Test
    void aListingGoesOnPastItsFirstPage() {
        try (Database store = new Database(PostgresUrl.parse(database.url()));
                S3Connection connection = new S3Connection(settings, store.workers())) {
            S3Blobs folder = connection.folder(S3Url.parse(prefix));
            List<String> keys = List.of("a", "b", "c", "d", "e");
            keys.forEach(key -> folder.put(key, new byte[1]).block());

            assertThat(folder.keys(2).collectList().block()).containsExactlyInAnyOrderElementsOf(keys);
        }
    }

    private BlobSettings settings(String url, String endpoint) {
        return new BlobSettings(url, endpoint, TestS3.REGION, TestS3.ACCESS_KEY, s3.secretKey(), null, null);
    }

    private BlobSettings withKeys(String accessKey, String secretKey) {
        return new BlobSettings(prefix, s3.endpoint(), TestS3.REGION, accessKey, secretKey, null, null);
    }

    private List<String> blobsOf(Store store) {
        return s3.list(prefix + "/" + store.identity()).stream()
                .filter(name -> !name.equals("stamp"))
                .toList();
    }

    private void move(BlobSettings to) {
        BlobMove.run(PostgresUrl.parse(database.url()), to);
    }

    private long startAndStop() {
        try (Shop shop = new Shop(database, settings)) {
            return shop.start(ORDERS, FIRST);
        }
    }

    private String copyOfStore() {
        TestPostgres.shared()
                .newDatabase()
                .execute("CREATE DATABASE " + database.name() + "_copy TEMPLATE " + database.name());
        return database.url() + "_copy";
    }

    private void assertRefused(BlobSettings wrong, String... fragments) {
        assertThatThrownBy(() -> Store.open(database.url(), wrong))
                .satisfies(failure(STORE_UNAVAILABLE, fragments))
                .hasMessageNotContainingAny("hunter2", s3.secretKey());
    }

    /** Drops the orders, and lets their grace period pass. The result collects them. */
    private static Mono<Void> dropAndCollect(Store store, String url) {
        store.catalog()
                .current()
                .flatMap(base -> store.catalog().commit(base, base.without(ORDERS.id()), List.of("DROP"), "test"))
                .block();
        try (Database database = new Database(PostgresUrl.parse(url))) {
            database.run("UPDATE loose_blob SET expires_at = '-infinity'").block();
        }
        return store.collectGarbage();
    }

    /** Changes the shop's orders through another process. */
    private static long commit(Shop shop, Store store, Delta delta) {
        SourceCommit commit = new SourceCommit(SOURCE.id(), shop.cursor(), 0, Map.of(ORDERS.id(), delta), Set.of());
        return store.collections().commitSource(shop.lease, commit).block().time();
    }

    private static void assertHolds(Store store, long time, Delta... deltas) {
        assertThat(counts(store.collections().contents(ORDERS, time).block()).equals(counts(List.of(deltas))))
                .as("the orders at %d are the sum of %d deltas", time, deltas.length)
                .isTrue();
    }
}
