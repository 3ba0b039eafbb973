package dev.freshet.ingest.mysql.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.ingest.mysql.MysqlAccount;
import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.history.TableName;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class MysqlSnapshotTest implements Obstacles {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final MysqlDatabase database = TestMysql.shared().newDatabase();
    private final MysqlAccount account = MysqlAccount.of(database);
    private final Map<Object, FreshetException> obstacles = new ConcurrentHashMap<>();
    private final MysqlSnapshot snapshot = new MysqlSnapshot(
            new MysqlAddress(account.endpoint()),
            this,
            mirror -> Mono.just(
                    new Layout(new TableName(database.name(), mirror.table().name()), List.of(), null, 0)));

    @AfterEach
    void close() {
        snapshot.close();
    }

    @ParameterizedTest(name = "XA: {0}")
    @ValueSource(booleans = {false, true})
    void holdsExactlyTheCommitsBeforeItsPositionWhileWritersOverlap(boolean xa) throws Exception {
        Mirror mirror = table("t", "(id int AUTO_INCREMENT PRIMARY KEY)");
        BinlogPosition start = account.call(MysqlSql::binlogEnd);
        Map<Long, Integer> rowsAt = new TreeMap<>();
        AtomicBoolean done = new AtomicBoolean();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Void>> writers = IntStream.range(0, 6)
                .mapToObj(writer -> threads.<Void>submit(() -> write(xa ? "'writer " + writer + "'" : null, done)))
                .toList();
        try {
            while (rowsAt.size() < 25) {
                rowsAt.put(snapshot.begin(mirror).block(PATIENCE), read(mirror).size());
            }
        } finally {
            done.set(true);
            threads.shutdown();
        }
        for (Future<Void> writer : writers) {
            writer.get();
        }

        List<Long> commits =
                database.rows("SHOW BINLOG EVENTS IN '" + start.file() + "' FROM " + start.offset()).stream()
                        .filter(event -> event.get(5).startsWith(xa ? "XA COMMIT" : "COMMIT"))
                        .map(event -> new BinlogPosition(start.file(), Long.parseLong(event.get(1))).packed())
                        .toList();
        rowsAt.forEach((position, rows) -> assertThat(rows.longValue())
                .isEqualTo(commits.stream().filter(commit -> commit < position).count()));
    }

    @Test
    void neitherWaitsForAnotherTableNorStallsAny() throws SQLException {
        Mirror mirror = table("t", "(id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        database.execute(
                "CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES t (id)); CREATE TABLE other (id int)");
        try (Connection open = database.connect();
                Statement longTransaction = open.createStatement()) {
            longTransaction.execute("BEGIN; INSERT INTO other VALUES (1); INSERT INTO child VALUES (NULL)");

            snapshot.begin(mirror).block(PATIENCE);
            withoutWaiting("INSERT INTO t VALUES (2); INSERT INTO other VALUES (2); CREATE TABLE later (id int)");

            assertThat(read(mirror)).containsExactly("1");
        }
    }

    @Test
    void waitsForAPreparedTransactionOnItsTableAndSaysSo() {
        Mirror mirror = table("t", "(id int PRIMARY KEY); CREATE TABLE other (id int)");
        database.execute("XA START 'kept'; INSERT INTO t VALUES (1); XA END 'kept'; XA PREPARE 'kept'");
        CompletableFuture<Long> begun = snapshot.begin(mirror).toFuture();
        try {
            await().atMost(PATIENCE).until(() -> !obstacles.isEmpty());
            assertThat(obstacles.values()).singleElement().asString().contains(".t is waiting");
            withoutWaiting("INSERT INTO other VALUES (1)");
        } finally {
            database.execute("XA COMMIT 'kept'");
        }

        assertThat(begun).succeedsWithin(PATIENCE);
        assertThat(read(mirror)).containsExactly("1");
        assertThat(obstacles).isEmpty();
    }

    @Test
    void keepsDdlFromItsTableUntilTheLastRow() {
        Mirror mirror = table("t", "(id int); INSERT INTO t VALUES (1), (1)");
        snapshot.begin(mirror).block(PATIENCE);

        assertThatThrownBy(() -> withoutWaiting("TRUNCATE t")).hasMessageContaining("Lock wait timeout");
        assertThat(read(mirror)).containsExactly("1", "1");
        withoutWaiting("TRUNCATE t");
    }

    @Test
    void refusesATableThatIsNoLongerItsMirrors() {
        Mirror mirror = table("t", "(id int)");
        database.execute("ALTER TABLE t MODIFY id text");

        assertThatThrownBy(() -> snapshot.begin(mirror).block(PATIENCE))
                .hasMessageContaining("\"id\" has another type");
    }

    @Test
    void readsOnlyAsFastAsItIsAskedAndLetsGoWhenClosed() {
        Mirror mirror = table(
                "t",
                "(body mediumtext); INSERT INTO t VALUES (repeat('x', 500000))"
                        + "; INSERT INTO t SELECT * FROM t".repeat(6));
        snapshot.begin(mirror).block(PATIENCE);
        String reading = "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT%' AND user = '"
                + account.name() + "'";

        List<Batch> pieces = snapshot.rows(mirror).take(1).collectList().block(PATIENCE);

        assertThat(pieces.get(0).size()).isLessThan(10);
        assertThat(database.rows(reading)).hasSize(1);
        snapshot.close();

        database.execute("SET lock_wait_timeout = 30; DROP TABLE t");
    }

    @Override
    public void report(Object activity, FreshetException obstacle) {
        obstacles.put(activity, obstacle);
    }

    @Override
    public void clear(Object activity) {
        obstacles.remove(activity);
    }

    /** Each transaction adds one row, and keeps its locks long enough to overlap with others. */
    private Void write(String xid, AtomicBoolean done) throws SQLException {
        String work = "INSERT INTO t VALUES (); DO sleep(0.002);";
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (!done.get()) {
                statement.execute(
                        xid == null
                                ? "BEGIN; " + work + " COMMIT"
                                : ("XA START ?; " + work + " XA END ?; XA PREPARE ?; XA COMMIT ?").replace("?", xid));
            }
        }
        return null;
    }

    private Mirror table(String name, String definition) {
        database.execute("CREATE TABLE " + name + definition);
        return new Mirror(2, 1, account.describe(name).tables().get(0));
    }

    private void withoutWaiting(String statements) {
        database.execute("SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1; " + statements);
    }

    private List<String> read(Mirror mirror) {
        List<String> values = new ArrayList<>();
        for (Batch piece : snapshot.rows(mirror).toIterable()) {
            IntStream.range(0, piece.size())
                    .forEach(row -> values.add(((BytesColumn) piece.column(0)).copyString(row)));
        }
        return values;
    }
}
