package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Types.Category;
import java.util.List;

/** Which types convert to which, and where: PostgreSQL's {@code pg_cast}, with its conversions through text. */
public final class Casts {
    /** Where a cast may happen. Each context allows all that those before it do. */
    public enum Context {
        IMPLICIT,
        ASSIGNMENT,
        EXPLICIT
    }

    /** Each converts implicitly to those after it, and on assignment to those before it. */
    private static final List<Kind> NUMBERS =
            List.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.NUMERIC, Kind.REAL, Kind.DOUBLE);

    /** As {@link #NUMBERS}. */
    private static final List<Kind> INSTANTS = List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

    private Casts() {}

    public static boolean allows(Type from, Type to, Context context) {
        if (from.kind() == Kind.ARRAY && to.kind() == Kind.ARRAY) {
            return allows(from.elementType(), to.elementType(), context);
        }
        boolean fromString = Types.category(from) == Category.STRING;
        boolean toString = Types.category(to) == Category.STRING;
        if (from.unconstrained().equals(to.unconstrained())
                || (fromString && toString)
                || widens(from.kind(), to.kind())) {
            return true;
        }
        if (toString || assigns(from.kind(), to.kind())) {
            return context != Context.IMPLICIT;
        }
        return context == Context.EXPLICIT && (fromString || converts(from.kind(), to.kind()));
    }

    /** Whether the cast changes neither the stored values nor their order. */
    public static boolean relabels(Type from, Type to) {
        if (to.equals(from) || to.equals(from.unconstrained())) {
            return true;
        }
        return to.modifiers().isEmpty()
                && switch (from.kind()) {
                    case SMALLINT -> to.kind() == Kind.INTEGER || to.kind() == Kind.BIGINT;
                    case INTEGER -> to.kind() == Kind.BIGINT;
                    case REAL -> to.kind() == Kind.DOUBLE;
                    case TEXT, VARCHAR -> to.kind() == Kind.TEXT || to.kind() == Kind.VARCHAR;
                    case TIMESTAMP, TIMESTAMPTZ -> to.kind() == Kind.TIMESTAMP || to.kind() == Kind.TIMESTAMPTZ;
                    default -> false;
                };
    }

    static boolean isInteger(Kind kind) {
        return kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
    }

    private static boolean widens(Kind from, Kind to) {
        return precedes(NUMBERS, from, to)
                || precedes(INSTANTS, from, to)
                || (from == Kind.TIME && to == Kind.INTERVAL);
    }

    private static boolean assigns(Kind from, Kind to) {
        return widens(to, from)
                || (to == Kind.TIME && (from == Kind.TIMESTAMP || from == Kind.TIMESTAMPTZ))
                || (from == Kind.JSON && to == Kind.JSONB)
                || (from == Kind.JSONB && to == Kind.JSON);
    }

    private static boolean converts(Kind from, Kind to) {
        return switch (from) {
            case BOOLEAN -> to == Kind.INTEGER;
            case INTEGER -> to == Kind.BOOLEAN || to == Kind.BYTEA;
            case SMALLINT, BIGINT -> to == Kind.BYTEA;
            case BYTEA -> isInteger(to);
            case JSONB -> to == Kind.BOOLEAN || NUMBERS.contains(to);
            default -> false;
        };
    }

    private static boolean precedes(List<Kind> ladder, Kind lower, Kind higher) {
        return ladder.contains(lower) && ladder.indexOf(lower) < ladder.indexOf(higher);
    }
}
