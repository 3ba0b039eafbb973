package dev.freshet.sql.export;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.util.Set;

/** A subsource casts by reading the upstream's text as the new type. This says where PostgreSQL's own cast agrees. */
final class TextCasts {
    private static final Set<Kind> STRINGS = Set.of(Kind.TEXT, Kind.VARCHAR, Kind.CHAR);
    private static final Set<Kind> INTEGERS = Set.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);
    private static final Set<Kind> DATED = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

    private TextCasts() {}

    /** Whether, for every value, both ways give the same result or both fail. */
    static boolean agree(Type from, Type to) {
        if (from.equals(to)) {
            return true;
        }
        boolean fromString = STRINGS.contains(from.kind());
        return switch (to.kind()) {
            case TEXT, VARCHAR, CHAR -> agreeAsString(from, to);
            case SMALLINT, INTEGER, BIGINT -> fromString || isWhole(from);
            case NUMERIC, REAL, DOUBLE -> fromString || INTEGERS.contains(from.kind()) || from.kind() == Kind.NUMERIC;
            case DATE, TIMESTAMP, TIMESTAMPTZ -> fromString || DATED.contains(from.kind());
            case JSON, JSONB -> fromString || from.kind() == Kind.JSON || from.kind() == Kind.JSONB;
            case BOOLEAN, BYTEA, UUID, TIME, INTERVAL -> fromString || from.kind() == to.kind();
            case ARRAY ->
                from.kind() == Kind.ARRAY
                        ? agree(from.elementType(), to.elementType())
                        : fromString && agree(Type.TEXT, to.elementType());
            case ENUM, OTHER -> false;
        };
    }

    private static boolean agreeAsString(Type from, Type to) {
        // A cast cuts a long value where input refuses it, so there must be no long values.
        boolean fits = to.modifiers().isEmpty()
                || (STRINGS.contains(from.kind())
                        && !from.modifiers().isEmpty()
                        && from.modifiers().get(0) <= to.modifiers().get(0));
        return fits
                && switch (from.kind()) {
                    case BOOLEAN -> false; // The cast gives "true" for the text "t".
                    case CHAR -> to.kind() == Kind.CHAR; // The cast drops the padding.
                    case OTHER -> !"inet".equals(from.name()); // The cast adds the netmask.
                    default -> true;
                };
    }

    /** A cast to an integer rounds a fraction, which input refuses. */
    private static boolean isWhole(Type type) {
        return INTEGERS.contains(type.kind())
                || (type.kind() == Kind.NUMERIC
                        && type.modifiers().size() == 2
                        && type.modifiers().get(1) <= 0);
    }
}
