package dev.freshet.sql.bind;

import dev.freshet.sql.syntax.FromItem;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;

/**
 * What expanding an alias needs to know of the rest of its statement. That is learnt by binding the statement, which is
 * then bound again.
 */
final class Lookahead {
    private final IdentityHashMap<FromItem.Named, Set<String>> named = new IdentityHashMap<>();
    private int parameters;
    private boolean learnt;

    /** Binds until nothing new has been learnt: once, for most statements, and otherwise twice. */
    static BoundQuery bind(Function<Lookahead, BoundQuery> binder) {
        Lookahead lookahead = new Lookahead();
        BoundQuery bound;
        do {
            lookahead.learnt = false;
            bound = binder.apply(lookahead);
        } while (lookahead.learnt);
        return bound;
    }

    /** Those of an alias's columns that the statement names, and whose being named makes a difference. */
    Set<String> named(FromItem.Named alias) {
        return Set.copyOf(named.getOrDefault(alias, Set.of()));
    }

    void noteNamed(FromItem.Named alias, String column) {
        learnt |= named.computeIfAbsent(alias, item -> new HashSet<>()).add(column);
    }

    /** How many parameters the statement has of its own. */
    int parameters() {
        return parameters;
    }

    void noteParameters(int count) {
        learnt |= count != parameters;
        parameters = count;
    }
}
