package dev.freshet.transform.source;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Source;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.problem.Failures;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.LeaseLostException;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.source.SourceStatus;
import dev.freshet.transform.mirror.DivergenceException;
import dev.freshet.transform.plugin.run.PluginRunner;
import java.util.Map;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The work of this process: which sources there are to transform, and how one is run under its lease. */
public final class Transformer implements AutoCloseable {
    /** Each source, load and fill queues one task at a time. */
    private static final int QUEUE_LENGTH = 1 << 16;

    /** A source to transform. Its tables are no part of this, so that a change to them restarts nothing. */
    public record Assignment(long sourceId, String sourceName) {}

    private final Store store;
    private final Meters allMeters;
    private final PluginRunner plugins;
    private final Workers streaming;
    private final Workers loading;

    public Transformer(Store store, Meters allMeters, PluginRunner plugins) {
        this.plugins = plugins;
        this.store = store;
        this.allMeters = allMeters;
        int processors = Runtime.getRuntime().availableProcessors();
        streaming = new Workers("transform", processors, QUEUE_LENGTH);
        loading = new Workers("transform-load", processors, QUEUE_LENGTH);
    }

    /** Every source, by the name of its lease. */
    public Flux<Map<String, Assignment>> wanted() {
        return store.catalog()
                .updates()
                .map(catalog -> catalog.all(Source.class).stream()
                        .collect(Collectors.toMap(
                                source -> "transform/" + source.id(),
                                source -> new Assignment(source.id(), source.name()))));
    }

    /** Transforms a source until that is cancelled or fails. */
    public Mono<Void> run(Lease lease, Assignment assignment) {
        long sourceId = assignment.sourceId();
        return Mono.using(
                        () -> new SourceMeters(allMeters, assignment.sourceName()),
                        meters -> Mono.using(
                                () -> new Background(loading),
                                background -> new SourceOwner(
                                                store, lease, sourceId, streaming, background, plugins, meters)
                                        .run()))
                .onErrorResume(failure -> report(lease, sourceId, failure));
    }

    @Override
    public void close() {
        streaming.close();
        loading.close();
    }

    /** Tells users of a failure, if the store can still be told, and then passes it on so that the owner restarts. */
    private Mono<Void> report(Lease lease, long sourceId, Throwable failure) {
        if (failure instanceof LeaseLostException || failure instanceof ConflictException) {
            return Mono.error(failure);
        }
        if (failure instanceof DivergenceException divergence) {
            // The catalog makes a successor, from which the next owner refills the mirror's subsources.
            return store.marks()
                    .markStale(lease, divergence.mirrorId(), divergence.explain())
                    .then(Mono.error(divergence.explain()));
        }
        FreshetException explained = Failures.explain(failure);
        return store.statuses()
                .reportFailure(lease, sourceId, SourceStatus.Stage.TRANSFORM, explained)
                .onErrorComplete()
                .then(Mono.error(explained));
    }
}
