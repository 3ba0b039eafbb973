package dev.freshet.ingest.mysql.connection;

/**
 * What a connection has met.
 *
 * @param version as 80402 for 8.4.2
 * @param origin MySQL's {@code server_uuid}, or MariaDB's {@code server_id}
 * @param startedAt in seconds since 1970
 * @param foldsNames whether the case of a table's or database's name makes no difference
 * @param encrypted whether the connection has TLS
 */
public record MysqlServer(
        boolean mariadb, int version, String origin, long startedAt, boolean foldsNames, boolean encrypted) {
    public String product() {
        return mariadb ? "MariaDB" : "MySQL";
    }
}
