package dev.freshet.store.database;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parts a copy of a store from its original, so that the two share nothing upstream. */
public final class Cloning {
    private static final Logger LOG = LoggerFactory.getLogger(Cloning.class);
    private static final String OBJECT_IN_USE = "55006";

    private Cloning() {}

    /**
     * Gives the store a new identity, pauses its sources and forgets the retired ones, in one transaction. It does
     * nothing to a store that was cloned in the same place, while a copy of that one is cloned again. It blocks.
     *
     * @param place what tells this copy from others; null for the URL's address, which must then be lasting
     */
    public static void run(PostgresUrl url, @Nullable String place) {
        Migration.run(url);
        try (Connection connection = DriverManager.getConnection(url.jdbcUrl(), url.jdbcProperties());
                Statement setup = connection.createStatement();
                PreparedStatement clone = connection.prepareStatement("SELECT clone_store(?)")) {
            setup.execute(
                    "SET search_path = freshet; SET synchronous_commit = on; SET default_transaction_isolation = 'read committed'");
            clone.setString(1, place == null ? url.address() : place);
            try (ResultSet result = clone.executeQuery()) {
                result.next();
                LOG.info(
                        result.getBoolean(1)
                                ? "The store is now a clone, with its sources paused. ALTER SOURCE ... RESUME gives one a slot of its own."
                                : "The store is a clone already");
            }
        } catch (SQLException failure) {
            if (OBJECT_IN_USE.equals(failure.getSQLState())) {
                throw new FreshetException(
                                ErrorCode.INVALID_PARAMETER,
                                "the store at " + url + " cannot be cloned, because another Freshet is using it")
                        .withHint("Give --clone a copy of the store, on which nothing runs yet.");
            }
            throw Failures.unavailable(url, failure.getSQLState(), failure);
        }
    }
}
