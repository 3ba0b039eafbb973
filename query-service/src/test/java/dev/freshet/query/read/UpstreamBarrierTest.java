package dev.freshet.query.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.health.Lineage;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.store.timeline.SourceFrontier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class UpstreamBarrierTest {
    private static final long LOGGED = 7;
    private static final long STALE_MIRROR = 3;
    private static final long SUCCESSOR = 5;
    private static final Source SOURCE =
            new Source(2, "shop", SourceKind.POSTGRES, "postgresql://app@db/shop", 1L, false);
    private static final Subsource ORDERS = new Subsource(
            4,
            new QualifiedName("public", "orders"),
            2,
            SUCCESSOR,
            List.of(new Field("id", Type.BIGINT)),
            List.of("1"),
            List.of(0));

    @Test
    void aResyncIsAwaitedEvenIfTheWholeLogHasBeenApplied() {
        IngestApi ingest = (IngestApi) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {IngestApi.class},
                (proxy, method, arguments) -> Mono.just(LOGGED));
        UpstreamBarrier barrier = new UpstreamBarrier(ingest, null, new Progress(Duration.ofMinutes(1)));
        List<Lineage> inputs = List.of(new Lineage(ORDERS, List.of(ORDERS)));
        barrier.ask(List.of(SOURCE)).block();

        assertThat(barrier.isPassed(List.of(SOURCE), inputs, frontiers(10, STALE_MIRROR)))
                .isFalse();
        assertThat(barrier.isPassed(List.of(SOURCE), inputs, frontiers(20, SUCCESSOR)))
                .isTrue();
        assertThat(barrier.time()).isEqualTo(20);
    }

    private static Frontiers frontiers(long time, long fedBy) {
        CollectionFrontier.Failure mark = new CollectionFrontier.Failure(
                10, new FreshetException(ErrorCode.UPSTREAM_CHANGED, "it was asked for"));
        return new Frontiers(
                time,
                1,
                Map.of(
                        STALE_MIRROR,
                        frontier(time, 0, mark),
                        SUCCESSOR,
                        frontier(time, 0, null),
                        ORDERS.id(),
                        frontier(time, fedBy, null)),
                Map.of(SOURCE.id(), new SourceFrontier(LOGGED, 0, new Cursor(LOGGED, 0, time))));
    }

    private static CollectionFrontier frontier(long time, long fedBy, CollectionFrontier.Failure failure) {
        return new CollectionFrontier(1, 1, time + 1, Long.MAX_VALUE, 1, false, fedBy, 0, failure);
    }
}
