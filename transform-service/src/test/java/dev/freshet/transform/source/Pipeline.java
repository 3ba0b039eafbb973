package dev.freshet.transform.source;

import static dev.freshet.transform.ModelTable.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.plugin.Plugin;
import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.store.Store;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.Boundary;
import dev.freshet.store.source.LogWriter;
import dev.freshet.store.source.SnapshotWriter;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.SourceFrontier;
import dev.freshet.transform.ModelTable;
import dev.freshet.transform.plugin.load.Plugins;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.plugin.run.PluginRunner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import reactor.core.publisher.Mono;

/** One source on a real store: the real transform, with the catalog and ingest played by hand. */
final class Pipeline implements AutoCloseable {
    /** An upstream table with its mirror and first subsource. */
    record Followed(ModelTable model, Mirror mirror, Subsource subsource) {}

    final Source source;
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Store store;
    private final Lease ingest;
    private final LogWriter log;
    private final Transformer transformer;
    private final LeaseLoop<Transformer.Assignment> loop;
    private final List<Followed> tables = new ArrayList<>();
    private final PluginRunner runner;
    private volatile Plugins plugins = Plugins.of();
    private long position = 100;
    private long sequence;

    Pipeline(Store store, PluginLimits limits) {
        this.store = store;
        source = create(id -> new Source(id, "shop_" + id, SourceKind.POSTGRES, "postgresql://shop", null, false));
        ingest = store.leases()
                .acquire("ingest/" + source.id(), Duration.ofMinutes(10))
                .block();
        log = store.log().open(ingest, source.id()).block();
        runner = new PluginRunner(name -> plugins.find(name), limits);
        transformer = new Transformer(store, new Meters(meters), runner);
        loop = new LeaseLoop<>(
                store.leases(), LeaseTiming.of(Duration.ofSeconds(15)), transformer.wanted(), transformer::run);
        loop.start();
    }

    static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(condition);
    }

    Followed follow(boolean keyed) {
        ModelTable model = new ModelTable(keyed);
        model.begin(position);
        Mirror mirror = create(id -> model.mirror(id, source.id()));
        Followed table = new Followed(model, mirror, create(id -> model.subsource(id, mirror)));
        tables.add(table);
        return table;
    }

    Followed export(Followed table) {
        return new Followed(
                table.model(), table.mirror(), create(id -> table.model().subsource(id, table.mirror())));
    }

    /** Replaces all plugins with new versions. */
    void install(Plugin... installed) {
        plugins = Plugins.of(installed);
    }

    /** Adds a subsource that runs a plugin on the table's rows. */
    Followed export(Followed table, String plugin, List<Field> returns) {
        List<Field> input =
                List.of(new Field("id", Type.INTEGER), new Field("amount", Type.INTEGER), new Field("note", Type.TEXT));
        return new Followed(
                table.model(),
                table.mirror(),
                create(id -> new Subsource(
                        id,
                        new QualifiedName("public", plugin + "_" + id),
                        source.id(),
                        table.mirror().id(),
                        returns,
                        List.of("1", "2", "3"),
                        List.of(),
                        false,
                        Selection.PLAIN,
                        new PluginCall(plugin, Map.of(), input),
                        SubsourceOptions.DEFAULT,
                        Retention.DEFAULT,
                        null)));
    }

    void dropSubsource(Followed table) {
        Catalog base = store.catalog().current().block();
        commit(base, base.without(table.subsource().id()));
    }

    void drop(Followed table) {
        Catalog base = store.catalog().current().block();
        commit(base, base.without(table.subsource().id()).without(table.mirror().id()));
    }

    /** Marks a table's mirror stale, after which none of its changes are logged. */
    void lose(Followed table) {
        store.marks().markStale(ingest, table.mirror().id(), gap()).block();
        tables.removeIf(followed -> followed.mirror().equals(table.mirror()));
    }

    /** Marks every mirror stale, and goes on from a lower position. */
    void newEpoch() {
        store.marks().markSourceStale(ingest, source.id(), gap()).block();
        tables.clear();
        position = 10;
    }

    /** Points a table's subsource at a new mirror, which has yet to be copied. */
    Followed succeed(Followed table) {
        Catalog base = store.catalog().current().block();
        Mirror mirror = table.model().mirror(base.nextId(), source.id());
        Subsource moved =
                table.subsource().movedTo(mirror.id(), table.subsource().upstreamColumns());
        commit(base, base.with(mirror).with(moved));
        table.model().takeOperations();
        table.model().begin(position);
        Followed successor = new Followed(table.model(), mirror, moved);
        tables.add(successor);
        return successor;
    }

    /** Gives a table a successor, and hands its copy over. */
    Followed repair(Followed table) {
        Followed successor = succeed(table);
        copy(successor, beginSnapshot(successor)).block();
        commitUpstream();
        return successor;
    }

    void redefine(CatalogObject object) {
        Catalog base = store.catalog().current().block();
        commit(base, base.with(object));
    }

    void markDrifted(Followed table) {
        store.marks().markDrifted(ingest, table.mirror().id()).block();
    }

    /** Waits until transform has applied as many operations since it last started, committed or not. */
    void awaitOperations(long count) {
        until(() -> meters.find("freshet.transform.operations").counters().stream()
                .anyMatch(counter -> counter.count() >= count));
    }

    double heldBytes() {
        return meters.get("freshet.transform.memory.bytes").gauge().value();
    }

    SnapshotWriter beginSnapshot(Followed table) {
        return store.snapshots().begin(ingest, table.mirror(), 0).block();
    }

    /** Copies the table as it is. What it returns hands the copy over. No change may be waiting to be logged. */
    Mono<Void> copy(Followed table, SnapshotWriter snapshot) {
        snapshot.append(List.of(table.model().snapshot())).block();
        long copiedAt = position;
        return Mono.defer(() -> snapshot.finish(copiedAt));
    }

    /** Follows a table, and waits until it can be read. */
    Followed start(boolean keyed) {
        Followed table = follow(keyed);
        copy(table, beginSnapshot(table)).block();
        commitUpstream();
        awaitEqual(table);
        return table;
    }

    /** Logs the tables' changes without ending their transaction. */
    void logPiece() {
        log.appendPiece(operations()).block();
    }

    void commitUpstream() {
        position += 10;
        sequence =
                log.append(operations(), new Boundary(position, position), "").block();
        tables.forEach(table -> table.model().begin(position));
    }

    /** Commits transactions that each change all these tables at random. */
    void transact(Random random, int count, Followed... changed) {
        for (int transaction = 0; transaction < count; transaction++) {
            for (Followed table : changed) {
                table.model().changeAtRandom(random, 15);
            }
            commitUpstream();
        }
    }

    /** Reads the log once, so that transform must fetch it as another process would. */
    void forgetRecentEntries() {
        SourceFrontier ends =
                store.timeline().fresh().block().source(source.id()).orElseThrow();
        store.log()
                .read(source.id(), ends.applied().sequence(), ends.loggedSequence())
                .blockLast();
    }

    void whileStopped(Runnable action) {
        loop.stop();
        action.run();
        loop.start();
    }

    CollectionFrontier frontier(Stored collection) {
        return frontiers().collection(collection.id()).orElseThrow();
    }

    SourceStatus status() {
        return store.statuses().all().block().get(source.id());
    }

    void awaitApplied() {
        until(() -> frontiers().source(source.id()).orElseThrow().applied().sequence() == sequence);
    }

    /** Waits for transform's cursor, at which the stored collections must equal the model. */
    void awaitEqual(Followed table) {
        awaitApplied();
        until(() -> frontier(table.subsource()).fedBy() == table.mirror().id());
        Delta exported = contents(table.subsource());
        assertThat(texts(contents(table.mirror()).rows()))
                .isEqualTo(table.model().expectedMirror());
        assertThat(texts(exported.rows())).isEqualTo(table.model().expectedRows());
        assertThat(texts(exported.errors())).isEqualTo(table.model().expectedErrors());
    }

    Delta contents(Stored collection) {
        return contents(collection, frontiers().clock());
    }

    Delta contents(Stored collection, long time) {
        List<Delta> parts = store.collections().contents(collection, time).block();
        return Delta.merge(RowOrder.of(collection.types(), collection.key()), parts);
    }

    @Override
    public void close() {
        loop.stop();
        transformer.close();
        runner.close();
        Catalog base = store.catalog().current().block();
        commit(base, new Catalog(base.time(), base.nextId(), List.of()));
    }

    private static FreshetException gap() {
        return new FreshetException(ErrorCode.UPSTREAM_CHANGED, "changes were lost");
    }

    private Frontiers frontiers() {
        return store.timeline().fresh().block();
    }

    private Map<Long, Batch> operations() {
        Map<Long, Batch> operations = new HashMap<>();
        Map<ModelTable, Batch> taken = new HashMap<>();
        tables.forEach(table ->
                operations.put(table.mirror().id(), taken.computeIfAbsent(table.model(), ModelTable::takeOperations)));
        operations.values().removeIf(Batch::isEmpty);
        return operations;
    }

    private <T extends CatalogObject> T create(LongFunction<T> definition) {
        Catalog base = store.catalog().current().block();
        T object = definition.apply(base.nextId());
        commit(base, base.with(object));
        return object;
    }

    private void commit(Catalog base, Catalog draft) {
        store.catalog().commit(base, draft, List.of(), "test").block();
    }
}
