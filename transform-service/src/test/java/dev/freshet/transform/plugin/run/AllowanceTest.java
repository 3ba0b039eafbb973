package dev.freshet.transform.plugin.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private static final long SECOND = 1_000_000_000;

    private long now;
    private final Allowance allowance = new Allowance(Duration.ofSeconds(2), () -> now);

    @Test
    void aLargeCommitMayTakeLongButSavesNothingUpForAHang() {
        for (int row = 0; row < 100_000; row++) {
            allowance.enter(0);
            now += 100_000;
            assertThat(allowance.nanosLeft()).isPositive();
            allowance.leave();
        }
        allowance.enter(0);
        now += 3 * SECOND;
        assertThat(allowance.nanosLeft()).isZero();
    }

    @Test
    void aLargeRowMayTakeLonger() {
        allowance.enter(1_000_000);
        now += 3 * SECOND;
        assertThat(allowance.nanosLeft()).isPositive();
    }

    @Test
    void whatASlowPluginHasSpentComesBackAtATenthOfTheClock() {
        allowance.enter(0);
        now += 5 * SECOND;
        allowance.leave();
        now += 10 * SECOND;
        assertThat(allowance.nanosLeft()).isEqualTo(SECOND);
    }
}
