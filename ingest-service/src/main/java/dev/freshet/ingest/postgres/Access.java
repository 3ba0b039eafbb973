package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.TableChecks;
import dev.freshet.ingest.postgres.table.TableShape;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which tables a source may follow: those that its role can read, and that it can publish or is given.
 *
 * @param role quoted for SQL
 */
record Access(String role, @Nullable GivenPublication given) {
    /** Throws if a publication is named that will not do for any table. */
    static Access read(Sql sql, @Nullable String givenPublication) throws SQLException {
        return new Access(
                sql.strings("SELECT quote_ident(current_user)").get(0),
                givenPublication == null ? null : GivenPublication.read(sql, givenPublication));
    }

    /** Whether {@code FOR ALL TABLES} means this table too. */
    boolean offers(TableShape table) {
        return given == null || given.mentions(table);
    }

    Optional<FreshetException> obstacle(TableShape table) {
        return (given == null ? TableChecks.notOwned(table, role) : given.gap(table))
                .or(() -> TableChecks.forbidden(table, role));
    }
}
