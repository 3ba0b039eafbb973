package dev.freshet.model.catalog;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an alias stands for.
 *
 * @param members for {@link Kind#HISTORY}, those that serve rows up to and including the boundary
 * @param live those that serve the rest; empty for any other kind
 * @param boundary present for {@link Kind#HISTORY} alone
 * @param maxStaleness how far behind its sources a member may be and still serve; present for {@link Kind#ANY} alone
 */
public record Target(
        Kind kind,
        List<QualifiedName> members,
        List<QualifiedName> live,
        MissingColumns missingColumns,
        @Nullable Boundary boundary,
        @Nullable Duration maxStaleness) {
    public static final Duration DEFAULT_MAX_STALENESS = Duration.ofSeconds(30);

    public enum Kind {
        ONE,
        ALL,
        ANY,
        HISTORY
    }

    /** What becomes of a member that lacks a column which a query names. */
    public enum MissingColumns {
        NULL,
        SKIP_MEMBER
    }

    /** Which of the history members' highest values is the boundary. */
    public enum Extreme {
        MAX,
        MIN
    }

    /**
     * Where history ends.
     *
     * @param at a fixed value as text; without one the boundary moves with the history members
     */
    public record Boundary(
            String column, Extreme extreme, @Nullable String at) {}

    public Target {
        members = List.copyOf(members);
        live = List.copyOf(live);
    }

    public static Target one(QualifiedName member) {
        return new Target(Kind.ONE, List.of(member), List.of(), MissingColumns.NULL, null, null);
    }

    public static Target all(List<QualifiedName> members, MissingColumns missingColumns) {
        return new Target(Kind.ALL, members, List.of(), missingColumns, null, null);
    }

    public static Target any(List<QualifiedName> members, Duration maxStaleness) {
        return new Target(Kind.ANY, members, List.of(), MissingColumns.NULL, null, maxStaleness);
    }

    public static Target history(
            List<QualifiedName> history, List<QualifiedName> live, MissingColumns missingColumns, Boundary boundary) {
        return new Target(Kind.HISTORY, history, live, missingColumns, boundary, null);
    }

    /** Every name in it. */
    public List<QualifiedName> names() {
        return Stream.concat(members.stream(), live.stream()).toList();
    }

    /** The members whose rows show while the one at an index is serving. */
    List<QualifiedName> shown(int serving) {
        return kind == Kind.ANY ? List.of(members.get(serving)) : names();
    }
}
