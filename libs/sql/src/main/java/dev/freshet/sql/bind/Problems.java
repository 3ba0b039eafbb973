package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Types;
import java.util.function.Supplier;

/** Failures that point into the statement. */
final class Problems {
    private Problems() {}

    static FreshetException at(int position, ErrorCode code, String detail) {
        return new FreshetException(code, detail).at(position);
    }

    static FreshetException invalid(int position, String detail) {
        return at(position, ErrorCode.INVALID_STATEMENT, detail);
    }

    static FreshetException unsupported(int position, String what) {
        return at(position, ErrorCode.UNSUPPORTED, what + " is not supported");
    }

    /** Refuses more names than a {@code kind} of thing, such as a table, has columns. */
    static void checkColumnNames(String kind, String name, int available, int specified, int position) {
        if (specified > available) {
            throw invalid(
                    position,
                    kind + " \"" + name + "\" has " + available + " columns available but " + specified
                            + " columns specified");
        }
    }

    /** Runs a step, and gives its failure this position unless it has a closer one. */
    static <T> T locating(int position, Supplier<T> step) {
        try {
            return step.get();
        } catch (FreshetException failure) {
            throw failure.position() == null ? failure.at(position) : failure;
        }
    }

    /** Refuses a type that a {@code clause} such as GROUP BY would have to compare, and cannot. */
    static void requireOrdered(Type type, String clause, int position) {
        if (!Types.isOrdered(type)) {
            throw at(position, ErrorCode.TYPE_MISMATCH, clause + " cannot compare values of type " + Types.name(type))
                    .withHint(type.kind() == Kind.JSON ? "Cast them to jsonb or text." : "Cast them to text.");
        }
    }
}
