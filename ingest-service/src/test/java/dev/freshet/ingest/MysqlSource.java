package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.ingest.mysql.MysqlAccount;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A source on a MySQL database, as an account with no more than the privileges that the manual lists. */
final class MysqlSource implements AutoCloseable {
    final MysqlDatabase database;
    final Source source;
    private final RunningIngest ingest;

    MysqlSource(RunningIngest ingest, TestMysql server) {
        this.ingest = ingest;
        database = server.newDatabase();
        source = ingest.createSource(SourceKind.MYSQL, MysqlAccount.of(database).endpoint());
    }

    /** Makes a table and follows it. Whatever happens afterwards comes through the stream. */
    Mirror create(String table, String definition) {
        database.execute("CREATE TABLE " + table + definition);
        return follow(table);
    }

    Mirror follow(String table) {
        Mirror mirror = ingest.follow(source, new TableName(null, table));
        ingest.awaitSnapshot(mirror);
        return mirror;
    }

    /** Checks that a mirror is sound, and has the rows of a query. */
    void assertEqual(Mirror mirror, String query) {
        List<List<String>> rows = ingest.contents(mirror).rows();
        assertThat(ingest.frontier(mirror).failure()).isNull();
        assertThat(tally(rows)).isEqualTo(tally(database.rows(query)));
    }

    @Override
    public void close() {
        ingest.drop(source);
    }

    private static Map<List<String>, Long> tally(List<List<String>> rows) {
        return rows.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
}
