package dev.freshet.query.memory;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private long diskBytes = 5000;
    private final MemoryBudget budget = new MemoryBudget(1000, () -> diskBytes);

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

    @Test
    void sortedRowsMayAlsoTakeTheDiskWhileThereIsSome() {
        MemoryBudget.Account small = budget.newAccount();
        MemoryBudget.Account large = budget.newAccount();
        assertThatCode(() -> large.check(900, 6000)).doesNotThrowAnyException();
        assertThatThrownBy(() -> large.check(900, 6001)).hasMessageContaining("more memory and local disk");
        diskBytes = 0;
        assertThatCode(() -> small.check(0, 100)).doesNotThrowAnyException();
        assertThatThrownBy(() -> large.check(0, 901)).hasMessageContaining("more memory and local disk");
    }
}
