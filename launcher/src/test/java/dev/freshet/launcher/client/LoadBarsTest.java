package dev.freshet.launcher.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadBarsTest {
    @Test
    void eachRelationShowsAsMuchAsIsKnown() {
        assertThat(LoadBars.frame(List.of(
                        new Load("a.orders", "loading", "420000", "1000000", null),
                        new Load("a.grown", "resyncing", "30", "10", null),
                        new Load("a.clicks", "loading", "1200", null, null),
                        new Load("a.broken", "failed", null, null, "gone"),
                        new Load("a.view", "loading", null, null, null))))
                .containsExactly(
                        " a.orders | [########------------] 42%  420,000 of about 1,000,000 rows",
                        " a.grown  | [###################-] 99%  30 of about 10 rows",
                        " a.clicks | 1,200 rows so far",
                        " a.view   | loading");
    }

    @Test
    void aFrameFitsTheScreen() {
        assertThat(LoadBars.frame(Collections.nCopies(100, new Load("a.t", "loading", null, null, null))))
                .hasSize(9)
                .endsWith(" and 92 more");
        assertThat(LoadBars.frame(List.of())).isEmpty();
    }
}
