package dev.freshet.columns.error;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OutOfHeapTest {
    @Test
    void runningOutBecomesAFailureThatNamesTheWork() {
        assertThatThrownBy(() -> OutOfHeap.guard("planning", () -> {
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(FreshetException.class)
                .hasFieldOrPropertyWithValue("code", ErrorCode.TOO_LARGE)
                .hasMessage("planning ran out of memory");
    }
}
