package dev.freshet.sql.random;

import java.util.Locale;

/** The types of random values. Within each, equal values print alike, so it never matters which of them is kept. */
enum Sort {
    INTEGER,
    NUMERIC,
    TEXT,
    BOOLEAN,
    ARRAY;

    static Sort any(Dice dice) {
        return dice.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, NUMERIC, TEXT, TEXT, BOOLEAN, ARRAY);
    }

    /** From so few that they often meet. */
    String literal(Dice dice) {
        if (dice.oneIn(7)) {
            return "NULL::" + (this == ARRAY ? "integer[]" : name().toLowerCase(Locale.ROOT));
        }
        return switch (this) {
            case INTEGER -> Integer.toString(dice.below(4));
            case NUMERIC -> dice.of("0.00", "1.00", "1.50", "2.00", "(-0.25)");
            case TEXT -> dice.of("''", "'a'", "'b'", "'ab'") + "::text";
            case BOOLEAN -> dice.of("true", "false");
            case ARRAY -> dice.of("'{}'", "'{1}'", "'{1,2}'", "'{2,2,NULL}'", "'{3,0}'") + "::integer[]";
        };
    }
}
