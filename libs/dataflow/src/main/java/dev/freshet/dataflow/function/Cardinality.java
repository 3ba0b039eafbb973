package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;

/** The check that a subquery which stands for a value has no second row. */
public final class Cardinality {
    /** The name of a function of a count of rows, which is true or else fails. */
    public static final String AT_MOST_ONE = "at most one row";

    private Cardinality() {}

    static void define(Library library) {
        library.define(AT_MOST_ONE, "Fails if a subquery that is used as a value has more than one row.")
                .form(List.of(Slots.BIGINT), Slots.BOOLEAN, Kernels.unary(Cardinality::check));
    }

    private static long check(long rows) {
        if (rows > 1) {
            throw new FreshetException(
                    ErrorCode.CARDINALITY_VIOLATION, "more than one row returned by a subquery used as an expression");
        }
        return 1;
    }
}
