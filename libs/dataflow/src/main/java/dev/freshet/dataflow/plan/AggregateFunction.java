package dev.freshet.dataflow.plan;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The aggregates, with PostgreSQL's result types. {@link AggregateCall} says what they take. */
public enum AggregateFunction {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    /** The least value, so that the answer depends on the rows alone. */
    ANY_VALUE,
    BOOL_AND,
    BOOL_OR,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    CORR,
    COVAR_POP,
    COVAR_SAMP,
    REGR_COUNT,
    REGR_AVGX,
    REGR_AVGY,
    REGR_SXX,
    REGR_SYY,
    REGR_SXY,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2,
    STRING_AGG,
    ARRAY_AGG,
    JSON_AGG,
    JSONB_AGG,
    JSON_OBJECT_AGG,
    JSONB_OBJECT_AGG,
    PERCENTILE_CONT,
    PERCENTILE_DISC,
    MODE;

    private static final Map<String, String> ALIASES =
            Map.of("every", "bool_and", "variance", "var_samp", "stddev", "stddev_samp");

    /** Every name that {@link #named} knows. */
    public static List<String> sqlNames() {
        return Stream.concat(ALIASES.keySet().stream(), Stream.of(values()).map(AggregateFunction::sqlName))
                .filter(name -> named(name).isPresent())
                .toList();
    }

    public static Optional<AggregateFunction> named(String sqlName) {
        String name = ALIASES.getOrDefault(sqlName, sqlName);
        for (AggregateFunction function : values()) {
            if (function.sqlName().equals(name)) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * Whether it is written with {@code WITHIN GROUP}. Its first argument is then the value that is sorted, which is also
     * the one column of its order. A percentile's second is the fraction, which is the same throughout a group.
     */
    public boolean isOrderedSet() {
        return this == PERCENTILE_CONT || this == PERCENTILE_DISC || this == MODE;
    }

    /** Whether it is a statistic of pairs of doubles. */
    public boolean isRegression() {
        return compareTo(CORR) >= 0 && compareTo(REGR_R2) <= 0;
    }

    /** Whether its result lists the rows in their order. */
    public boolean isOrderSensitive() {
        return switch (this) {
            case STRING_AGG, ARRAY_AGG, JSON_AGG, JSONB_AGG, JSON_OBJECT_AGG, JSONB_OBJECT_AGG -> true;
            default -> false;
        };
    }

    /** The type of the result, for arguments that {@link AggregateCall#resolve} gave. */
    public Type resultType(List<Type> arguments) {
        Type first = arguments.isEmpty() ? Type.BIGINT : arguments.get(0).unconstrained();
        return switch (this) {
            case COUNT, REGR_COUNT -> Type.BIGINT;
            case SUM ->
                switch (first.kind()) {
                    case SMALLINT, INTEGER -> Type.BIGINT;
                    case BIGINT -> Type.NUMERIC;
                    default -> first;
                };
            case AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                switch (first.kind()) {
                    case REAL, DOUBLE -> Type.DOUBLE;
                    case INTERVAL -> Type.INTERVAL;
                    default -> Type.NUMERIC;
                };
            case MIN, MAX -> first.kind() == Kind.VARCHAR ? Type.TEXT : first;
            case ANY_VALUE, BOOL_AND, BOOL_OR, BIT_AND, BIT_OR, BIT_XOR, STRING_AGG, MODE -> first;
            case ARRAY_AGG -> first.kind() == Kind.ARRAY ? first : Type.arrayOf(first);
            case JSON_AGG, JSON_OBJECT_AGG -> Type.JSON;
            case JSONB_AGG, JSONB_OBJECT_AGG -> Type.JSONB;
            case PERCENTILE_CONT, PERCENTILE_DISC ->
                arguments.get(1).kind() == Kind.ARRAY ? Type.arrayOf(first) : first;
            // The other regressions.
            default -> Type.DOUBLE;
        };
    }
}
