package dev.freshet.launcher.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.work.Workers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class LostWorkTest {
    @Test
    void workThatRunsOutOfMemoryIsReported() {
        assertThat(lossesAfter("store", new OutOfMemoryError("Java heap space")))
                .singleElement()
                .satisfies(loss -> assertThat(loss).hasMessageContaining("ran out of memory"));
    }

    @Test
    void whatARequestCanBringAboutIsNot() {
        assertThat(lossesAfter("store", new StackOverflowError())).isEmpty();
        assertThat(lossesAfter("boundedElastic", new OutOfMemoryError())).isEmpty();
    }

    @Test
    void whatFollowsAComputationIsReportedUnlessThatIsARead() {
        assertThat(lossesAfterComputing("view")).hasSize(1);
        assertThat(lossesAfterComputing("read")).isEmpty();
    }

    private static List<FreshetException> lossesAfterComputing(String work) {
        List<FreshetException> losses = new CopyOnWriteArrayList<>();
        LostWork watch = new LostWork(losses::add);
        try (watch;
                Workers workers = new Workers(work, 1, 2)) {
            workers.call(() -> true)
                    .flatMap(result -> {
                        throw new OutOfMemoryError("Java heap space");
                    })
                    .subscribe();
            workers.call(() -> true).block();
        }
        return losses;
    }

    private static List<FreshetException> lossesAfter(String threads, Error error) {
        List<FreshetException> losses = new CopyOnWriteArrayList<>();
        Scheduler worker = Schedulers.newSingle(threads);
        LostWork watch = new LostWork(losses::add);
        try (watch) {
            Mono.fromCallable(() -> {
                        throw error;
                    })
                    .subscribeOn(worker)
                    .subscribe();
            Mono.fromCallable(() -> true).subscribeOn(worker).block();
        } finally {
            worker.dispose();
        }
        return losses;
    }
}
