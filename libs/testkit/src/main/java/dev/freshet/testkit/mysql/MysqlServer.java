package dev.freshet.testkit.mysql;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A running MariaDB or MySQL whose superuser is {@code root}. */
interface MysqlServer extends AutoCloseable {
    String host();

    int port();

    String password();

    /** A connection that takes scripts of several statements. With an empty name it is in no database. */
    default Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://" + host() + ":" + port() + "/" + database
                        + "?allowMultiQueries=true&allowPublicKeyRetrieval=true&tinyInt1isBit=false",
                "root",
                password());
    }

    /** Stops the server and deletes its data. */
    @Override
    void close();
}
