package dev.freshet.ingest.mysql;

import dev.freshet.ingest.jdbc.JdbcLink;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.table.MysqlTables;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.mysql.MysqlDatabase;
import java.util.stream.Stream;

/** A test database's own account. */
public record MysqlAccount(MysqlDatabase database, String name) {
    public static final String PASSWORD = "p@ss/w&rd é";

    public static MysqlAccount withoutPrivileges(MysqlDatabase database) {
        MysqlAccount account = new MysqlAccount(database, "reader_" + database.name());
        database.execute("CREATE USER " + account.name + " IDENTIFIED BY '" + PASSWORD + "'");
        return account;
    }

    /** One with the privileges that the manual lists. */
    public static MysqlAccount of(MysqlDatabase database) {
        MysqlAccount account = withoutPrivileges(database);
        account.grant("REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        account.grant("SELECT, LOCK TABLES ON " + database.name() + ".*");
        return account;
    }

    public void grant(String privileges) {
        database.execute("GRANT " + privileges + " TO " + name);
    }

    public Endpoint endpoint() {
        return new Endpoint(
                "mysql://" + name + "@" + database.host() + ":" + database.port() + "/" + database.name(), PASSWORD);
    }

    public <T> T call(JdbcLink.Work<MysqlSql, T> work) {
        return call(endpoint(), work);
    }

    public static <T> T call(Endpoint endpoint, JdbcLink.Work<MysqlSql, T> work) {
        try (MysqlLink link = new MysqlLink(new MysqlAddress(endpoint), "test")) {
            return link.call(work).block();
        }
    }

    /** With no name, all the tables. */
    public Description describe(String... tables) {
        return call(sql -> MysqlTables.describe(
                sql,
                tables.length == 0
                        ? null
                        : Stream.of(tables)
                                .map(table -> new TableName(null, table))
                                .toList()));
    }
}
