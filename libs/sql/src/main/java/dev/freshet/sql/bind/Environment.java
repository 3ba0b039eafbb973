package dev.freshet.sql.bind;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a query sees outside itself.
 *
 * @param closure through which values from outside reach it
 * @param outer the expression's binder whose names it may use, if its own FROM has no such name
 */
record Environment(
        Context context, Closure closure, @Nullable TermBinder outer, Map<String, CommonTable> tables) {
    static Environment of(Context context) {
        return new Environment(context, new Closure(null), null, Map.of());
    }

    /** For a plan with arguments of its own. */
    Environment enclosed() {
        return through(new Closure(closure));
    }

    Environment through(Closure other) {
        return new Environment(context, other, outer, tables);
    }

    Environment seeing(@Nullable TermBinder names) {
        return new Environment(context, closure, names, tables);
    }

    Environment with(String name, CommonTable table) {
        Map<String, CommonTable> more = new HashMap<>(tables);
        more.put(name, table);
        return new Environment(context, closure, outer, more);
    }

    /** For a place, such as "an outer join", where a recursive query may not read itself. */
    Environment outsideRecursion(String place) {
        Map<String, CommonTable> barred = new HashMap<>(tables);
        barred.replaceAll((name, table) ->
                table instanceof RecursiveQuery.LastRound ? RecursiveQuery.barredWithin(place) : table);
        return new Environment(context, closure, outer, barred);
    }

    /** How many recursive queries have read themselves so far. */
    long recursiveReads() {
        return tables.values().stream()
                .filter(table -> table instanceof RecursiveQuery.LastRound round && round.isRead())
                .count();
    }
}
