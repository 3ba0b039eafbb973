package dev.freshet.query.memory;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(1000);

    @Test
    void stopsTheLargeComputationAndSparesTheSmallOne() {
        MemoryBudget.Account small = budget.newAccount();
        try (MemoryBudget.Account large = budget.newAccount()) {
            large.check(950);
            assertThatCode(() -> small.check(100)).doesNotThrowAnyException();
            assertThatThrownBy(() -> large.check(960)).hasMessageContaining("more memory");
        }
        assertThatCode(() -> small.check(1000)).doesNotThrowAnyException();
        assertThatThrownBy(() -> small.check(1001)).hasMessageContaining("more memory");
    }
}
