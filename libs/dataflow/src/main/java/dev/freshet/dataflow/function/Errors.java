package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;

/** The failures that kernels share, in PostgreSQL's words. */
final class Errors {
    private Errors() {}

    static FreshetException divisionByZero() {
        return new FreshetException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
    }

    static FreshetException outOfRange(String typeName) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, typeName + " out of range");
    }

    static FreshetException invalid(String message) {
        return new FreshetException(ErrorCode.INVALID_VALUE, message);
    }
}
