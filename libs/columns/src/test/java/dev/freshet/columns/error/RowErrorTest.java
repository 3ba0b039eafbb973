package dev.freshet.columns.error;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.vector.BatchBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowErrorTest {
    @ParameterizedTest
    @CsvSource({
        "INVALID_VALUE, true",
        "TOO_LARGE, true",
        "UNSUPPORTED, true",
        "SYNTAX_ERROR, true",
        "UPSTREAM_CHANGED, false",
        "NOT_READY, false",
        "PLUGIN_UNAVAILABLE, false"
    })
    void aRowIsAtFaultEvenIfItHasNoKey(ErrorCode code, boolean ofOneRow) {
        assertThat(new RowError(code, "it failed", null, null).isOfOneRow()).isEqualTo(ofOneRow);
    }

    @Test
    void cutsWhatIsLongAndReadsBackTheSame() {
        String huge = "🐟".repeat(100_000);
        RowError error = new RowError(ErrorCode.PLUGIN_FAILED, "bad " + huge, "k" + huge, "v" + huge);
        BatchBuilder stored = new BatchBuilder(RowError.TYPES, 1);
        error.appendTo(stored, 1);

        assertThat(error.upstreamKey()).isEqualTo("k" + "🐟".repeat(999) + "...");
        assertThat(error.value()).isEqualTo("v" + "🐟".repeat(999) + "...");
        assertThat(error.toException().detail()).hasSizeLessThan(10_000);
        assertThat(RowError.read(stored.build(), 0)).isEqualTo(error);
    }

    @Test
    void aBrokenSubsourceIsNamedOnlyToThoseWhoReadAnotherRelation() {
        RowError error = RowError.broken("orders", "its table was dropped");

        assertThat(error.causeIn("orders")).isEqualTo("its table was dropped");
        assertThat(error.causeIn("revenue")).isEqualTo("\"orders\" is broken: its table was dropped");
    }

    @Test
    void leavesWhatFits() {
        String key = "🐟".repeat(1_000);

        assertThat(new RowError(ErrorCode.INVALID_VALUE, "bad", key, null).upstreamKey())
                .isEqualTo(key);
    }
}
