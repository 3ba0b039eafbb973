package dev.freshet.dataflow.plan;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import java.util.Locale;
import java.util.Optional;

/** The aggregates, with PostgreSQL's result types. */
public enum AggregateFunction {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX;

    public static Optional<AggregateFunction> named(String sqlName) {
        for (AggregateFunction function : values()) {
            if (function.sqlName().equals(sqlName)) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * The type of the result. The argument is taken as it is, and needs no cast.
     *
     * @throws FreshetException if there is no such aggregate of that type
     */
    public Type resultType(Type argument) {
        return switch (this) {
            case COUNT -> Type.BIGINT;
            case SUM ->
                switch (argument.kind()) {
                    case SMALLINT, INTEGER -> Type.BIGINT;
                    case BIGINT, NUMERIC -> Type.NUMERIC;
                    case REAL, DOUBLE, INTERVAL -> argument.unconstrained();
                    default -> throw undefined(argument);
                };
            case AVG ->
                switch (argument.kind()) {
                    case SMALLINT, INTEGER, BIGINT, NUMERIC -> Type.NUMERIC;
                    case REAL, DOUBLE -> Type.DOUBLE;
                    case INTERVAL -> Type.INTERVAL;
                    default -> throw undefined(argument);
                };
            case MIN, MAX ->
                switch (argument.kind()) {
                    case BOOLEAN, UUID, JSON, JSONB, OTHER -> throw undefined(argument);
                    case VARCHAR -> Type.TEXT;
                    default -> argument.unconstrained();
                };
        };
    }

    private FreshetException undefined(Type argument) {
        return new FreshetException(
                        ErrorCode.TYPE_MISMATCH,
                        "function " + sqlName() + "(" + argument.unconstrained() + ") does not exist")
                .withHint("Cast the argument to a type that " + sqlName() + " takes.");
    }
}
