package dev.freshet.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.service.api.CatalogApi.Twin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The twins here are staged at the end of time, so they never load. */
class VerifyCleanUpTest {
    @BeforeAll
    static void load() {
        ServedStore.insert(ServedStore.newSubsource("verified", new Field("id", Type.INTEGER)), "SELECT 1");
    }

    @Test
    void aTimeoutRemovesTheTwin() {
        Twin twin = new Twin(1, 2, Long.MAX_VALUE);
        ServedStore.stagedTwin = Mono.just(twin);
        timeOut();
        await().until(() -> ServedStore.REMOVED_TWINS.contains(twin));
    }

    @Test
    void aTwinThatIsStagedAfterTheCallerHasLeftIsRemoved() {
        Twin twin = new Twin(3, 4, Long.MAX_VALUE);
        Sinks.One<Twin> late = Sinks.one();
        ServedStore.stagedTwin = late.asMono();
        timeOut();
        late.tryEmitValue(twin);
        await().until(() -> ServedStore.REMOVED_TWINS.contains(twin));
    }

    private static void timeOut() {
        assertThat(ServedStore.sql("VERIFY SUBSOURCE verified", "timeoutSeconds", 1.5)
                        .body())
                .contains("timed out", "to be copied from upstream again");
    }
}
