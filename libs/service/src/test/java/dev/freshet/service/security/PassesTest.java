package dev.freshet.service.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.TestIssuer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassesTest {
    private static final byte[] KEY = "k".repeat(32).getBytes(StandardCharsets.UTF_8);

    private final MovingClock clock = new MovingClock();
    private final Passes passes = new Passes(KEY, clock);
    private final Caller reader = new Caller(
            "Zoë \"Z\"",
            Caller.Kind.READER,
            Grants.parse("read", List.of("sales.*", "\"a, b\"")),
            clock.instant().plusSeconds(900));

    @Test
    void anotherProcessLearnsTheWholeCaller() {
        for (Caller caller : List.of(reader, Caller.SERVICE, Caller.ANONYMOUS)) {
            assertThat(new Passes(KEY, clock).holderOf(passes.issue(caller))).contains(caller);
        }
    }

    @Test
    void anOldPassIsRefusedAlthoughItIsRemembered() {
        String pass = passes.issue(reader);
        clock.advance(Duration.ofMinutes(5));
        assertThat(passes.holderOf(pass)).contains(reader);

        clock.advance(Duration.ofMinutes(1));

        assertThat(passes.holderOf(pass)).isEmpty();
        assertThat(passes.holderOf(passes.issue(reader))).contains(reader);
    }

    @Test
    void nothingElseIsAPass() {
        String[] own = passes.issue(reader).split("\\.", -1);
        String admin = passes.issue(Caller.ANONYMOUS).split("\\.", -1)[1];

        assertThat(List.of(
                        new Passes(new byte[32], clock).issue(reader),
                        own[0] + "." + admin + "." + own[2],
                        TestIssuer.part("{'alg':'none'}") + "." + admin + ".",
                        "a.b.c",
                        "0123456789abcdef"))
                .allSatisfy(token -> assertThat(passes.holderOf(token)).isEmpty());
    }
}
