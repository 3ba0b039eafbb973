package dev.freshet.ingest.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.store.database.LeaseLostException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class BackoffTest {
    @Test
    void delaysGrowToTheLimitStartAfreshAfterProgressAndEndWithTheLease() {
        Impatient timer = new Impatient();
        Flux<String> work = Flux.defer(() -> switch (timer.delays.size()) {
            case 8 -> Flux.just("progress").concatWith(Flux.error(new IOException("cut")));
            case 10 -> Flux.error(new LeaseLostException("taken over"));
            default -> Flux.error(new IOException("refused"));
        });

        assertThatThrownBy(work.retryWhen(
                        Backoff.upTo(Duration.ofSeconds(5)).jitter(0).scheduler(timer))::blockLast)
                .isInstanceOf(LeaseLostException.class);
        assertThat(timer.delays).containsExactly(100L, 200L, 400L, 800L, 1600L, 3200L, 5000L, 5000L, 100L, 200L);
    }

    /** Notes each delay, in milliseconds, and does not wait for it. */
    private static final class Impatient implements Scheduler {
        final List<Long> delays = new CopyOnWriteArrayList<>();

        @Override
        public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
            delays.add(unit.toMillis(delay));
            return schedule(task);
        }

        @Override
        public Disposable schedule(Runnable task) {
            return Schedulers.single().schedule(task);
        }

        @Override
        public Worker createWorker() {
            return Schedulers.single().createWorker();
        }
    }
}
