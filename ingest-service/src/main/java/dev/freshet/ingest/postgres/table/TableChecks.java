package dev.freshet.ingest.postgres.table;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.RelationShape.Attribute;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Why a table cannot be followed, and what would mend it. */
public final class TableChecks {
    private TableChecks() {}

    /** What is wrong with the table itself, whoever reads it. */
    public static Optional<FreshetException> unusable(TableShape table) {
        return firstOf(table, member -> storage(table, member))
                .or(() -> firstOf(table, member -> virtualColumn(table, member)))
                .or(() -> identity(table));
    }

    /** What the role, whose name is quoted for SQL, is not allowed to do. */
    public static Optional<FreshetException> forbidden(TableShape table, String role) {
        return firstOf(table, member -> privileges(table, member, role));
    }

    /** Why the role, whose name is quoted for SQL, could not publish the table. */
    public static Optional<FreshetException> notOwned(TableShape table, String role) {
        return firstOf(
                table,
                member -> member.owned()
                        ? Optional.empty()
                        : forbidden(
                                "role " + role + " does not own " + subject(table, member)
                                        + ", and only an owner can publish a table",
                                "Name a publication of the owner's WITH (publication = 'name'), grant it the owner's role, or run upstream: ALTER TABLE "
                                        + member.sqlName() + " OWNER TO " + role));
    }

    private static Optional<FreshetException> firstOf(
            TableShape table, Function<RelationShape, Optional<FreshetException>> check) {
        return table.members().stream().map(check).flatMap(Optional::stream).findFirst();
    }

    private static Optional<FreshetException> storage(TableShape table, RelationShape member) {
        if (member.kind() != 'r') {
            String kind = switch (member.kind()) {
                case 'v' -> "a view";
                case 'm' -> "a materialized view";
                case 'f' -> "a foreign table";
                default -> "not a table";
            };
            return unusable(
                    subject(table, member) + " is " + kind + ", so PostgreSQL does not stream its changes",
                    "Follow the tables that hold its rows, and define it in Freshet with CREATE MATERIALIZED VIEW.");
        }
        if (member.persistence() != 'p') {
            return unusable(
                    subject(table, member) + " is " + (member.persistence() == 'u' ? "unlogged" : "temporary")
                            + ", so PostgreSQL does not stream its changes",
                    member.persistence() == 'u'
                            ? "Run upstream: ALTER TABLE " + member.sqlName() + " SET LOGGED;"
                            : "Follow a permanent table.");
        }
        return Optional.empty();
    }

    /** PostgreSQL refuses to update a published table whose identity holds a column that it cannot publish. */
    static Optional<FreshetException> virtualColumn(TableShape table, RelationShape member) {
        return member.columns().stream()
                .filter(column -> member.sendsWholeRows() && column.generated().equals("v"))
                .map(Attribute::name)
                .findFirst()
                .flatMap(column -> unusable(
                        subject(table, member) + " has REPLICA IDENTITY FULL and the virtual generated column \""
                                + column + "\", so publishing it would make its updates and deletes fail",
                        "Give it a primary key and run upstream: ALTER TABLE " + member.sqlName()
                                + " REPLICA IDENTITY DEFAULT;"));
    }

    private static Optional<FreshetException> identity(TableShape table) {
        List<RelationShape> partial = table.members().stream()
                .filter(member -> !member.sendsWholeRows())
                .toList();
        if (partial.isEmpty() || !table.key().isEmpty()) {
            return Optional.empty();
        }
        String fix = partial.stream()
                .map(member -> "ALTER TABLE " + member.sqlName() + " REPLICA IDENTITY FULL;")
                .collect(Collectors.joining(" "));
        for (RelationShape member : partial) {
            if (member.identityKey().isEmpty()) {
                boolean deferrable =
                        member.identity() == 'd' && member.keys().stream().anyMatch(key -> key.primary());
                boolean needsKey = member.identity() == 'd' && !deferrable;
                String why = deferrable
                        ? "its primary key is deferrable"
                        : needsKey ? "it has no primary key" : "it is set to NOTHING, or its index is gone";
                return unusable(
                        subject(table, member) + " has no usable replica identity (" + why
                                + "), so publishing it would make its updates and deletes fail",
                        (needsKey ? "Give it a primary key, or run upstream: " : "Run upstream: ") + fix);
            }
        }
        return unusable(
                table.root().sqlName() + " has no usable replica identity: "
                        + (table.members().size() > 1
                                ? "its partitions or children share no key that is streamed"
                                : "its key holds a generated column, which this server does not stream"),
                "Run upstream: " + fix);
    }

    private static Optional<FreshetException> privileges(TableShape table, RelationShape member, String role) {
        String subject = subject(table, member);
        if (!member.schemaUsable()) {
            return forbidden(
                    "role " + role + " lacks USAGE on the schema of " + subject,
                    "Run upstream: GRANT USAGE ON SCHEMA " + Sql.quote(member.schema()) + " TO " + role);
        }
        if (!member.readable()) {
            return forbidden(
                    "role " + role + " lacks SELECT on " + subject,
                    "Run upstream: GRANT SELECT ON " + member.sqlName() + " TO " + role);
        }
        if (member.rowSecurity()) {
            return forbidden(
                    "row-level security on " + subject + " would hide rows from role " + role,
                    "Run upstream: ALTER ROLE " + role + " BYPASSRLS");
        }
        return Optional.empty();
    }

    private static String subject(TableShape table, RelationShape member) {
        return member.oid() == table.root().oid()
                ? member.sqlName()
                : member.sqlName() + " (part of " + table.root().sqlName() + ")";
    }

    private static Optional<FreshetException> unusable(String detail, String hint) {
        return Optional.of(new FreshetException(ErrorCode.UPSTREAM_TABLE_UNUSABLE, detail).withHint(hint));
    }

    private static Optional<FreshetException> forbidden(String detail, String statement) {
        return Optional.of(new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, detail).withHint(statement + ";"));
    }
}
