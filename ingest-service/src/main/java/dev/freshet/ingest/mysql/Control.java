package dev.freshet.ingest.mysql;

import dev.freshet.ingest.jdbc.JdbcLink;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import reactor.core.publisher.Mono;

/** A connection for questions that leave nothing in its session, so it is made again after any failure. */
final class Control implements AutoCloseable {
    private final MysqlAddress address;
    private MysqlLink link;
    private boolean closed;

    Control(MysqlAddress address) {
        this.address = address;
        link = new MysqlLink(address, "control");
    }

    <T> Mono<T> call(JdbcLink.Work<MysqlSql, T> work) {
        return Mono.fromSupplier(this::link).flatMap(used -> used.call(work).doOnError(failure -> replace(used)));
    }

    @Override
    public synchronized void close() {
        closed = true;
        link.close();
    }

    private synchronized MysqlLink link() {
        return link;
    }

    private synchronized void replace(MysqlLink failed) {
        failed.close();
        if (!closed && link.equals(failed)) {
            link = new MysqlLink(address, "control");
        }
    }
}
