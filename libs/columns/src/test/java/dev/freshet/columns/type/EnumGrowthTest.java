package dev.freshet.columns.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EnumGrowthTest {
    private static final Type PINNED = Type.enumOf("size", List.of("s", "m", "l"));

    @Test
    void newLabelsTakeTheirPlacesAndLostOnesStay() {
        Type wider = EnumGrowth.follow(PINNED, List.of("xs", "s", "l", "xl"), Map.of())
                .orElseThrow();

        assertThat(wider.labels()).containsExactly("xs", "s", "m", "l", "xl");
        assertThat(EnumGrowth.covers(Type.arrayOf(wider), Type.arrayOf(PINNED))).isTrue();
        assertThat(EnumGrowth.covers(PINNED, wider)).isFalse();
    }

    @Test
    void everyFormerNameStandsForThePresentOne() {
        Type once = EnumGrowth.follow(PINNED, List.of("s", "mid", "l"), Map.of("m", "mid"))
                .orElseThrow();
        Type twice = EnumGrowth.follow(once, List.of("s", "medium", "l"), Map.of("mid", "medium"))
                .orElseThrow();
        Type back =
                EnumGrowth.follow(twice, PINNED.labels(), Map.of("medium", "m")).orElseThrow();

        assertThat(twice.formerLabels()).isEqualTo(Map.of("m", "medium", "mid", "medium"));
        assertThat(back.labels()).isEqualTo(PINNED.labels());
        assertThat(back.formerLabels()).isEqualTo(Map.of("medium", "m", "mid", "m"));
        assertThat(EnumGrowth.covers(List.of(once, twice, back), List.of(PINNED, once, twice)))
                .isTrue();
        assertThat(EnumGrowth.covers(PINNED, once)).isFalse();
    }

    @Test
    void aLabelCannotMove() {
        Type renamed = EnumGrowth.follow(PINNED, List.of("tiny", "m", "l"), Map.of("s", "tiny"))
                .orElseThrow();

        assertThat(EnumGrowth.follow(PINNED, List.of("m", "s", "l"), Map.of())).isEmpty();
        assertThat(EnumGrowth.follow(renamed, List.of("tiny", "m", "l", "s"), Map.of()))
                .isEmpty();
    }
}
