package dev.freshet.flink.cluster;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.flink.spec.JobSpec;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.store.Store;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.job.ViewJobs;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.s3.BlobSettings;
import dev.freshet.store.timeline.Beat;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Has a view maintained by a job, for as long as its owner holds the lease. */
public final class JobKeeper {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    /** A short silence of the JobManager is no reason to give up a job's state. */
    private static final Retry PATIENCE =
            Retry.fixedDelay(10, POLL_INTERVAL).onRetryExhaustedThrow((retry, last) -> last.failure());

    private final Store store;
    private final FlinkCluster cluster;
    private final String storeUrl;
    private final BlobSettings blobs;

    /** Jobs reach the store at {@code storeUrl}. */
    public JobKeeper(Store store, FlinkCluster cluster, String storeUrl, BlobSettings blobs) {
        this.store = store;
        this.cluster = cluster;
        this.storeUrl = storeUrl;
        this.blobs = blobs;
    }

    /**
     * Submits a job, and records its state. To cancel this cancels the job. It ends only by failing: with {@link
     * ConflictException} if the job has merely ended, so that the next owner submits another.
     */
    public Mono<Void> keep(Lease lease, View view, Catalog catalog, PartitionedPlan plan) {
        String jobId =
                ownPrefix() + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
        JobSpec spec = new JobSpec(
                storeUrl,
                store.identity(),
                blobs,
                lease.resource(),
                lease.epoch(),
                view.id(),
                view.name().toString(),
                JobSpec.typesOf(view, catalog),
                plan);
        Mono<Void> submit = store.jobs()
                .begin(lease, view.id(), jobId, JobState.STARTING.wireName())
                .then(Mono.defer(() -> cluster.submit(jobId, spec.encode())));
        return cluster.check()
                .then(cancelEarlier(view))
                .then(Mono.usingWhen(Mono.just(jobId), id -> submit.then(watch(lease, view, id)), cluster::cancel))
                .onErrorResume(
                        FreshetException.class,
                        failure -> store.jobs()
                                .report(lease, view.id(), JobState.FAILED.wireName())
                                .onErrorComplete()
                                .then(Mono.error(failure)));
    }

    /** It may hold the slots that the next one needs. A cloned store remembers the original's jobs, and must leave them be. */
    private Mono<Void> cancelEarlier(View view) {
        return store.jobs()
                .of(view.id())
                .mapNotNull(ViewJobs.Job::id)
                .filter(id -> id.startsWith(ownPrefix()))
                .flatMap(cluster::cancel);
    }

    private String ownPrefix() {
        return HexFormat.of().toHexDigits(store.identity().getMostSignificantBits());
    }

    private Mono<Void> watch(Lease lease, View view, String jobId) {
        return Beat.next(POLL_INTERVAL)
                .then(cluster.state(jobId).retryWhen(PATIENCE))
                .repeat()
                .distinctUntilChanged()
                .concatMap(
                        state -> store.jobs()
                                .report(lease, view.id(), state.wireName())
                                .then(Mono.defer(() -> failIfOver(jobId, state))),
                        0)
                .then();
    }

    private Mono<Void> failIfOver(String jobId, JobState state) {
        return switch (state) {
            case FAILED -> cluster.failure(jobId).flatMap(Mono::error);
            case ENDED -> Mono.error(new ConflictException("the Flink job " + jobId + " has ended"));
            default -> Mono.empty();
        };
    }
}
