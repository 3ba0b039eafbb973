package dev.freshet.ingest;

import static org.awaitility.Awaitility.await;

import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import dev.freshet.store.source.Snapshot;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** The ingest service on a store of its own, with the test in the place of the catalog and transform services. */
final class RunningIngest implements AutoCloseable {
    /** Only a hang takes this long. */
    static final Duration PATIENCE = Duration.ofMinutes(3);

    final SecretCipher cipher = new SecretCipher("the key of every ingest test");
    final Store store;
    final String storeUrl;
    private AnnotationConfigApplicationContext service;

    RunningIngest() {
        this(TestPostgres.shared().newDatabase().url());
    }

    RunningIngest(String storeUrl) {
        this.storeUrl = storeUrl;
        store = Store.open(storeUrl);
        start();
    }

    /** Starts the service, which knows only what the store holds. */
    void start() {
        service = new AnnotationConfigApplicationContext();
        service.registerBean(Store.class, () -> Store.open(storeUrl));
        service.registerBean(SecretCipher.class, () -> cipher);
        service.registerBean(SimpleMeterRegistry.class, () -> new SimpleMeterRegistry());
        service.registerBean(Meters.class);
        service.registerBean(LeaseTiming.class, () -> LeaseTiming.of(Duration.ofSeconds(15)));
        service.register(IngestConfiguration.class);
        service.refresh();
    }

    void stop() {
        service.close();
    }

    IngestApi api() {
        return service.getBean(IngestApi.class);
    }

    Source createSource(TestDatabase upstream) {
        return createSource(TestUpstreams.endpoint(upstream));
    }

    Source createSource(Endpoint endpoint) {
        return createSource(SourceKind.POSTGRES, endpoint);
    }

    Source createSource(SourceKind kind, Endpoint endpoint) {
        String password = endpoint.password();
        Long secretId = password == null
                ? null
                : create(id -> new Secret(id, "password_" + id, cipher.seal(password)))
                        .id();
        SourceOptions<Long> options = new SourceOptions<Long>(endpoint.options(), Map.of()).withPassword(secretId);
        return create(id -> new Source(id, "source_" + id, kind, endpoint.url(), false, options));
    }

    Mirror follow(Source source, TableName table) {
        UpstreamTable described =
                api().describe(request(source, List.of(table))).block().tables().get(0);
        return create(id -> new Mirror(id, source.id(), described));
    }

    private DescribeRequest request(Source source, List<TableName> tables) {
        SourceOptions<String> sealed =
                source.optionsIn(store.catalog().current().block()).map(Secret::sealed);
        return new DescribeRequest(source.kind(), source.url(), sealed, tables, source.id());
    }

    Mirror follow(Source source, TestDatabase upstream, String table) {
        return create(id -> new Mirror(id, source.id(), TestUpstreams.describe(upstream, table)));
    }

    /** Waits until a mirror is stale, and says why. */
    String awaitStale(Mirror mirror) {
        return eventually()
                .until(() -> frontier(mirror), CollectionFrontier::stale)
                .failure()
                .error()
                .detail();
    }

    CollectionFrontier frontier(Mirror mirror) {
        return store.timeline().fresh().block().collections().get(mirror.id());
    }

    Relocated relocate(Mirror mirror) {
        Catalog catalog = store.catalog().current().block();
        Source source = catalog.get(Source.class, mirror.sourceId());
        DescribeRequest upstream = request(source, List.of());
        return api().relocate(new RelocateRequest(upstream, List.of(mirror.table())))
                .block()
                .tables()
                .get(0);
    }

    /** Replaces a mirror by one of its table as it is today. */
    Mirror succeed(Mirror mirror) {
        UpstreamTable today = relocate(mirror).table();
        change(catalog -> catalog.without(mirror.id()));
        return create(id -> new Mirror(id, mirror.sourceId(), today));
    }

    void setPaused(Source source, boolean paused) {
        change(catalog -> catalog.with(source.withPaused(paused)));
    }

    void setPassword(Source source, String password) {
        Secret secret = store.catalog().current().block().get(Secret.class, source.passwordSecretId());
        change(catalog -> catalog.with(new Secret(secret.id(), secret.name(), cipher.seal(password))));
    }

    /** Drops a source with its mirrors and its secret. */
    void drop(Source source) {
        change(catalog -> {
            Catalog draft = catalog.without(source.id());
            for (long secretId : source.dependencies()) {
                draft = draft.without(secretId);
            }
            for (Mirror mirror : catalog.dependents(Mirror.class, source.id())) {
                draft = draft.without(mirror.id());
            }
            return draft;
        });
    }

    synchronized void change(UnaryOperator<Catalog> change) {
        Catalog base = store.catalog().current().block();
        store.catalog().commit(base, change.apply(base), List.of(), "test").block();
    }

    long awaitUpstream(Source source, Duration timeout) {
        return api().awaitUpstream(new AwaitRequest(source.id(), timeout)).block();
    }

    double operationsStored(Source source) {
        return service.getBean(MeterRegistry.class)
                .get("freshet.ingest.operations")
                .tag("source", source.name())
                .counter()
                .count();
    }

    SourceStatus awaitStatus(Source source, Predicate<SourceStatus> wanted) {
        return eventually().until(() -> store.statuses().all().block().get(source.id()), wanted);
    }

    /** Waits until the slot of an upstream's only source has been advanced past all that is committed there. */
    static void awaitAcknowledged(TestDatabase upstream) {
        String passed = "SELECT FROM pg_replication_slots WHERE database = current_database() AND NOT temporary"
                + " AND confirmed_flush_lsn > '" + upstream.value("SELECT pg_current_wal_lsn()") + "'";
        eventually().until(() -> !upstream.rows(passed).isEmpty());
    }

    Snapshot awaitSnapshot(Mirror mirror) {
        return eventually()
                .until(
                        () -> store.snapshots().all().block().get(mirror.id()),
                        snapshot -> snapshot != null && snapshot.position().isPresent());
    }

    /** The mirror's snapshot, brought up to the upstream's present from the log. */
    Contents contents(Mirror mirror) {
        Snapshot snapshot = awaitSnapshot(mirror);
        long through = api().awaitUpstream(new AwaitRequest(mirror.sourceId(), PATIENCE))
                .block();
        Contents contents = new Contents(mirror);
        store.snapshots().read(snapshot).toIterable().forEach(contents::load);
        store.log()
                .read(mirror.sourceId(), snapshot.afterSequence(), through)
                .mapNotNull(entry -> entry.operations().get(mirror.id()))
                .toIterable()
                .forEach(operations ->
                        contents.apply(operations, snapshot.position().orElseThrow()));
        return contents;
    }

    static ConditionFactory eventually() {
        return await().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE);
    }

    @Override
    public void close() {
        stop();
        store.close();
    }

    private synchronized <T extends CatalogObject> T create(LongFunction<T> definition) {
        T object = definition.apply(store.catalog().current().block().nextId());
        change(catalog -> catalog.with(object));
        return object;
    }
}
