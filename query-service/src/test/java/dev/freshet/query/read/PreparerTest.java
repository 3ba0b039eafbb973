package dev.freshet.query.read;

import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.freshet.service.work.Workers;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreparerTest {
    @Test
    void warmsUpWithNoStore() {
        try (Workers workers = new Workers("read", 1, 1)) {
            assertThatNoException().isThrownBy(new Preparer(null, List.of(), workers).warmUp()::block);
        }
    }
}
