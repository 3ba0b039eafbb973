package dev.freshet.launcher.faults;

import dev.freshet.launcher.harness.Api;
import dev.freshet.testkit.Rows;
import dev.freshet.testkit.UncheckedSqlException;
import dev.freshet.testkit.mysql.MysqlDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The {@link Bank} in MySQL, where some transactions are XA and some roll back to a savepoint. */
final class MysqlBank {
    private static final int ACCOUNTS = 200;

    private final MysqlDatabase upstream;
    private final AtomicLong acknowledgedMoves = new AtomicLong();

    MysqlBank(MysqlDatabase upstream) {
        this.upstream = upstream;
        upstream.execute("""
                CREATE TABLE account (id int PRIMARY KEY, branch int, balance bigint, settled bigint, moves bigint);
                CREATE TABLE entry (account int, amount bigint, KEY (account));
                INSERT INTO account WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %d)
                SELECT n, n %% 7, 0, 0, 0 FROM s""".formatted(ACCOUNTS));
    }

    void follow(Api api) {
        api.sql("CREATE SOURCE bank FROM MYSQL '" + upstream.url() + "' FOR ALL TABLES INTO public");
        for (Map.Entry<String, String> view : Bank.VIEWS) {
            api.sql("CREATE MATERIALIZED VIEW " + view.getKey() + " AS " + view.getValue());
            upstream.execute("CREATE VIEW " + view.getKey() + " AS " + view.getValue());
        }
    }

    /** No more than upstream has: a commit whose answer was lost is not counted. */
    long acknowledgedMoves() {
        return acknowledgedMoves.get();
    }

    void assertSame(Api api) {
        Stream.concat(Stream.of("account", "entry"), Bank.VIEWS.stream().map(Map.Entry::getKey))
                .map(relation -> "SELECT * FROM " + relation)
                .forEach(query -> api.assertSame(upstream, query, query));
    }

    /** Ends one transaction each time that it is run. An XA transaction is prepared by one run, and ended by the next. */
    final class Teller implements Runnable {
        private final Random random;
        private final String name;
        private Connection connection;
        private boolean preparing;

        Teller(String name, long seed) {
            this.name = name;
            this.random = new Random(seed);
        }

        @Override
        public void run() {
            act(this::transact);
        }

        /** Leaves no transaction prepared. */
        void leave() {
            act(statement -> {});
        }

        private interface Step {
            void take(Statement statement) throws SQLException;
        }

        private void act(Step step) {
            try {
                if (connection == null) {
                    connection = upstream.connect();
                    // Without locks on gaps, tellers that take accounts in the order of their ids do not deadlock.
                    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                }
                try (Statement statement = connection.createStatement()) {
                    endPrepared(statement);
                    step.take(statement);
                }
            } catch (SQLException | UncheckedSqlException e) {
                // The upstream may be away. Any other refusal is a mistake here.
                SQLException refusal = e instanceof SQLException direct ? direct : (SQLException) e.getCause();
                if (!String.valueOf(refusal.getSQLState()).startsWith("08")) {
                    throw new IllegalStateException(e);
                }
                connection = null;
            }
        }

        /** After a crash, only the server knows whether the prepare went through. */
        private void endPrepared(Statement statement) throws SQLException {
            if (preparing && Rows.of(connection, "XA RECOVER").stream().anyMatch(row -> row.contains(name))) {
                end(statement, "XA COMMIT '" + name + "'", "XA ROLLBACK '" + name + "'", 2);
            }
            preparing = false;
        }

        private void transact(Statement statement) throws SQLException {
            preparing = random.nextInt(5) == 0;
            statement.execute(preparing ? "XA START '" + name + "'" : "BEGIN");
            int[] accounts =
                    random.ints(1, ACCOUNTS + 1).distinct().limit(2).sorted().toArray();
            int amount = random.nextInt(1, 20);
            int parts = random.nextInt(100) == 0 ? 2000 : 1;
            if (random.nextInt(4) == 0) {
                statement.execute("""
                        UPDATE account SET settled = balance, branch = (branch + 1) %% 7, moves = moves + 2 WHERE id = %1$d;
                        DELETE FROM entry WHERE account = %1$d""".formatted(accounts[1]));
            } else {
                statement.execute(post(accounts[0], -amount, parts));
                if (random.nextInt(10) == 0) {
                    statement.execute("SAVEPOINT s; " + post(accounts[1], 99, 1) + "; ROLLBACK TO s");
                }
                statement.execute(post(accounts[1], amount, parts));
            }
            if (preparing) {
                statement.execute("XA END '%1$s'; XA PREPARE '%1$s'".formatted(name));
            } else {
                end(statement, "COMMIT", "ROLLBACK", 20);
            }
        }

        private void end(Statement statement, String commit, String rollback, int oneInSoManyRollsBack)
                throws SQLException {
            if (random.nextInt(oneInSoManyRollsBack) == 0) {
                statement.execute(rollback);
            } else {
                statement.execute(commit);
                acknowledgedMoves.addAndGet(2);
            }
        }

        private static String post(int account, int amount, int parts) {
            return "UPDATE account SET balance = balance + %d, moves = moves + 1 WHERE id = %d; INSERT INTO entry VALUES %s"
                    .formatted(
                            amount * parts,
                            account,
                            String.join(",", Collections.nCopies(parts, "(" + account + "," + amount + ")")));
        }
    }
}
