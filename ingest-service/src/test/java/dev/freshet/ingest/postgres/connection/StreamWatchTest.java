package dev.freshet.ingest.postgres.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.ingest.TestUpstreams;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.testkit.TestPostgres;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class StreamWatchTest {
    /** A stream that stayed connected would keep its server from shutting down. */
    @Test
    void aStreamIsCancelledWhenItsSlotCannotBeLookedAt() {
        Endpoint right = TestUpstreams.endpoint(TestPostgres.shared().newDatabase());
        Address refused = new Address(new Endpoint(right.url() + "?connect_timeout=1", "wrong"));
        AtomicBoolean cancelled = new AtomicBoolean();
        Flux<Object> stream = Flux.never().doOnCancel(() -> cancelled.set(true));

        try (Link observer = Link.prompt(refused, "catalog")) {
            assertThatThrownBy(StreamWatch.guard(stream, observer, "slot")::blockLast)
                    .hasMessageContaining("refused the password");
        }
        assertThat(cancelled).isTrue();
    }
}
