package dev.freshet.flink.job;

import dev.freshet.flink.spec.JobSpec;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;

/** Hands rounds from the store's threads to the task's, one at a time. */
final class ClockReader implements SourceReader<Share, SourceSplit> {
    private final JobSpec spec;
    private final UserCodeClassLoader loader;
    private final Arrivals arrivals = new Arrivals();
    private @Nullable StoreUse use;

    /** Gives the next round, or none at the end. It is replaced only while nothing has been asked for. */
    private volatile CompletableFuture<Optional<Rounds.Round>> next = new CompletableFuture<>();

    private int emitted;

    ClockReader(JobSpec spec, UserCodeClassLoader loader) {
        this.spec = spec;
        this.loader = loader;
    }

    @Override
    public void start() {
        use = StoreUse.open(spec, loader::registerReleaseHookIfAbsent);
        new Rounds(use.store(), spec).follow().subscribe(arrivals);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Share> output) {
        if (!next.isDone()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        Rounds.Round round = next.join().orElse(null);
        if (round == null) {
            return InputStatus.END_OF_INPUT;
        }
        if (emitted < round.shares().size()) {
            output.collect(round.shares().get(emitted++));
        } else {
            output.emitWatermark(new Watermark(round.through()));
            emitted = 0;
            arrivals.askForNext();
        }
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return next.handle((round, failure) -> true).thenRun(() -> {});
    }

    @Override
    public List<SourceSplit> snapshotState(long checkpoint) {
        return List.of();
    }

    @Override
    public void addSplits(List<SourceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        arrivals.dispose();
        if (use != null) {
            use.close();
        }
    }

    private final class Arrivals extends BaseSubscriber<Rounds.Round> {
        /** The end may come while a round is being emitted, and then waits for its turn. */
        private @Nullable Runnable ending;

        void askForNext() {
            synchronized (this) {
                next = new CompletableFuture<>();
                if (ending != null) {
                    ending.run();
                }
            }
            request(1);
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(1);
        }

        @Override
        protected void hookOnNext(Rounds.Round round) {
            next.complete(Optional.of(round));
        }

        @Override
        protected void hookOnComplete() {
            end(() -> next.complete(Optional.empty()));
        }

        @Override
        protected void hookOnError(Throwable failure) {
            end(() -> next.completeExceptionally(failure));
        }

        private synchronized void end(Runnable how) {
            ending = how;
            how.run();
        }
    }
}
