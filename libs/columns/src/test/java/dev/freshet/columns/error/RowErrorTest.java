package dev.freshet.columns.error;

import static org.assertj.core.api.Assertions.assertThat;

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
}
