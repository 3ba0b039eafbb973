package dev.freshet.store.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

class SharedCallTest {
    private final List<Sinks.One<String>> calls = new ArrayList<>();
    private final SharedCall<String> shared = new SharedCall<>(
            () -> {
                Sinks.One<String> call = Sinks.one();
                calls.add(call);
                return call.asMono();
            },
            Schedulers.immediate());

    @Test
    void allWhoAskDuringACallShareTheNext() {
        CompletableFuture<String> first = shared.result().toFuture();
        List<CompletableFuture<String>> later =
                Stream.generate(() -> shared.result().toFuture()).limit(100).toList();

        calls.get(0).tryEmitValue("old");
        assertThat(first).isCompletedWithValue("old");
        assertThat(later).noneMatch(CompletableFuture::isDone);

        calls.get(1).tryEmitValue("new");
        assertThat(later).allSatisfy(result -> assertThat(result).isCompletedWithValue("new"));
        assertThat(calls).hasSize(2);
    }

    @Test
    void whoAsksWhileAResultIsHandedOutGetsANewOne() {
        CompletableFuture<String> twice = shared.result().then(shared.result()).toFuture();

        calls.get(0).tryEmitValue("old");
        calls.get(1).tryEmitValue("new");

        assertThat(twice).isCompletedWithValue("new");
    }

    @Test
    void neitherAFailureNorALeaverStopsTheOthers() {
        CompletableFuture<String> failed = shared.result().toFuture();
        shared.result().subscribe().dispose();
        CompletableFuture<String> stays = shared.result().toFuture();

        calls.get(0).tryEmitError(new IllegalStateException());
        calls.get(1).tryEmitValue("new");

        assertThat(failed).isCompletedExceptionally();
        assertThat(stays).isCompletedWithValue("new");
    }
}
