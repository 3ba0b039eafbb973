package dev.freshet.launcher.faults;

import dev.freshet.launcher.harness.Api;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.UncheckedSqlException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The upstream's workload. After each whole transaction the balances sum to zero, and each is what its account has
 * settled plus its entries. Every transaction adds to the accounts' moves, so their sum tells states apart.
 */
public final class Bank {
    private static final int ACCOUNTS = 200;

    private static final String SCHEMA = """
            CREATE TABLE account (id int PRIMARY KEY, branch int, balance bigint, settled bigint, moves bigint, terms text);
            ALTER TABLE account ALTER terms SET STORAGE EXTERNAL;
            CREATE TABLE entry (account int, amount bigint);
            ALTER TABLE entry REPLICA IDENTITY FULL;
            CREATE INDEX ON entry (account);
            INSERT INTO account SELECT n, n %% 7, 0, 0, 0, repeat(md5(n::text), CASE WHEN n %% 10 = 0 THEN 100 ELSE 1 END)
                FROM generate_series(1, %d) n;
            CREATE PROCEDURE post(who int, amount bigint, parts int) LANGUAGE sql AS $$
                UPDATE account SET balance = balance + amount * parts, moves = moves + 1 WHERE id = who;
                INSERT INTO entry SELECT who, amount FROM generate_series(1, parts) $$;
            CREATE PROCEDURE settle(who int) LANGUAGE sql AS $$
                UPDATE account SET settled = balance, branch = (branch + 1) %% 7, moves = moves + 2 WHERE id = who;
                DELETE FROM entry WHERE account = who $$;
            """.formatted(ACCOUNTS);

    /** Each may read those before it. */
    public static final List<Map.Entry<String, String>> VIEWS = List.of(
            Map.entry("posted", """
                    SELECT id, branch, moves, settled + coalesce(sum(amount), 0) AS balance
                    FROM account LEFT JOIN entry ON account = id GROUP BY id, branch, moves, settled"""),
            Map.entry(
                    "branches",
                    "SELECT branch, sum(moves) AS moves, sum(balance) AS balance FROM posted GROUP BY branch"));

    private final TestDatabase upstream;
    private final AtomicLong acknowledgedMoves = new AtomicLong();

    public Bank(TestDatabase upstream) {
        this.upstream = upstream;
        upstream.execute(SCHEMA);
    }

    public void follow(Api api, String url) {
        api.sql("CREATE SOURCE bank FROM POSTGRES '" + url + "' FOR ALL TABLES");
        for (Map.Entry<String, String> view : VIEWS) {
            api.sql("CREATE MATERIALIZED VIEW " + view.getKey() + " AS " + view.getValue());
            upstream.execute("CREATE VIEW " + view.getKey() + " AS " + view.getValue());
        }
    }

    /** No more than upstream has: a commit whose answer was lost is not counted. */
    public long acknowledgedMoves() {
        return acknowledgedMoves.get();
    }

    public long moves() {
        return Long.parseLong(upstream.value("SELECT sum(moves) FROM account"));
    }

    public void assertSame(Api api) {
        Stream.concat(Stream.of("account", "entry"), VIEWS.stream().map(Map.Entry::getKey))
                .forEach(relation -> api.assertSame(upstream, "SELECT * FROM " + relation));
    }

    /** Commits one transaction each time that it is run. Several tellers' transactions interleave in the WAL. */
    public final class Teller implements Runnable {
        private final Random random;
        private Connection connection;

        public Teller(long seed) {
            random = new Random(seed);
        }

        @Override
        public void run() {
            try {
                if (connection == null || connection.isClosed()) {
                    connection = upstream.connect();
                    connection.setAutoCommit(false);
                }
                transact();
            } catch (SQLException | UncheckedSqlException e) {
                // The upstream may be away, or going. Any other refusal is a mistake here.
                SQLException refusal = e instanceof SQLException direct ? direct : (SQLException) e.getCause();
                if (!refusal.getSQLState().matches("(08|57P).*")) {
                    throw new IllegalStateException(e);
                }
                connection = null;
            }
        }

        private void transact() throws SQLException {
            // In the order of their ids, so that tellers do not deadlock.
            int[] accounts =
                    random.ints(1, ACCOUNTS + 1).distinct().limit(2).sorted().toArray();
            int amount = random.nextInt(1, 20);
            int parts = random.nextInt(200) == 0 ? 2000 : 1;
            try (Statement statement = connection.createStatement()) {
                if (random.nextInt(4) == 0) {
                    statement.execute("CALL settle(%d)".formatted(random.nextInt(1, ACCOUNTS + 1)));
                } else {
                    statement.execute("CALL post(%d, %d, %d)".formatted(accounts[0], -amount, parts));
                    statement.execute("CALL post(%d, %d, %d)".formatted(accounts[1], amount, parts));
                }
            }
            if (random.nextInt(20) == 0) {
                connection.rollback();
            } else {
                connection.commit();
                acknowledgedMoves.addAndGet(2);
            }
        }
    }
}
