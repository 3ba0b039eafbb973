package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.Optional;

/** How types relate, by PostgreSQL's categories and preferred types. */
public final class Types {
    enum Category {
        BOOLEAN,
        NUMBER,
        STRING,
        DATE_TIME,
        SPAN,
        ENUM,
        ARRAY,
        OTHER,
        PSEUDO
    }

    private Types() {}

    /** Whether values can be compared, and so sorted, grouped and joined on. */
    public static boolean isOrdered(Type type) {
        return switch (type.kind()) {
            case JSON, OTHER -> false;
            case ARRAY -> isOrdered(type.elementType());
            default -> true;
        };
    }

    /** The name in PostgreSQL's messages, which leave modifiers out. */
    public static String name(Type type) {
        return switch (type.kind()) {
            case CHAR -> "character";
            case ARRAY -> name(type.elementType()) + "[]";
            default -> type.unconstrained().toString();
        };
    }

    /**
     * The one type to which all these convert implicitly: text if there are none. It has modifiers only if all agree.
     *
     * @param construct what the error calls the clause, such as {@code CASE}
     */
    public static Type common(String construct, List<Type> types) {
        return findCommon(types).orElseThrow(() -> {
            Type chosen = choose(types);
            Type odd = types.stream()
                    .filter(type -> !convertsTo(type, chosen))
                    .findFirst()
                    .orElseThrow();
            return new FreshetException(
                            ErrorCode.TYPE_MISMATCH,
                            construct + " types " + name(chosen) + " and " + name(odd) + " cannot be matched")
                    .withHint("Cast them to one type.");
        });
    }

    /** As {@link #common}, but empty where that fails. */
    public static Optional<Type> findCommon(List<Type> types) {
        Type chosen = choose(types);
        if (types.stream().allMatch(chosen::equals)) {
            return Optional.of(chosen);
        }
        return Optional.of(chosen.unconstrained())
                .filter(common -> types.stream().allMatch(type -> convertsTo(type, common)));
    }

    /** The type of arrays of {@code element}, which must not be an array itself. */
    public static Type arrayOf(Type element) {
        if (element.kind() == Kind.ARRAY) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH, "could not find array type for data type " + name(element));
        }
        return Type.arrayOf(element);
    }

    static Category category(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> Category.BOOLEAN;
            case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC -> Category.NUMBER;
            case TEXT, VARCHAR, CHAR -> Category.STRING;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Category.DATE_TIME;
            case INTERVAL -> Category.SPAN;
            case ENUM -> Category.ENUM;
            case ARRAY -> Category.ARRAY;
            case BYTEA, UUID, JSON, JSONB, OTHER -> Category.OTHER;
        };
    }

    static boolean isPreferred(Type type) {
        return switch (type.kind()) {
            case BOOLEAN, DOUBLE, TEXT, TIMESTAMPTZ, INTERVAL -> true;
            default -> false;
        };
    }

    private static Type choose(List<Type> types) {
        Type chosen = types.isEmpty() ? Type.TEXT : types.get(0);
        for (Type type : types) {
            if (!isPreferred(chosen) && convertsTo(chosen, type) && !convertsTo(type, chosen)) {
                chosen = type;
            }
        }
        return chosen;
    }

    private static boolean convertsTo(Type from, Type to) {
        return category(from) == category(to) && Casts.allows(from, to, Casts.Context.IMPLICIT);
    }
}
