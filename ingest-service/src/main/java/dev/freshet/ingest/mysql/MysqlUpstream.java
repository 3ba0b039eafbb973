package dev.freshet.ingest.mysql;

import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.stream.ResumeState;
import dev.freshet.ingest.upstream.Marker;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.Session;
import dev.freshet.ingest.upstream.Upstream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One source's server, in which the source keeps nothing. */
final class MysqlUpstream implements Upstream {
    private final MysqlAddress address;
    private final Control control;
    private volatile @Nullable MysqlSession session;

    MysqlUpstream(MysqlAddress address) {
        this.address = address;
        control = new Control(address);
    }

    @Override
    public Mono<Marker> mark() {
        return control.call(sql -> {
            long micros = sql.number("SELECT unix_timestamp(now(6)) * 1000000");
            // In this order, a position is never put down to a run that had ended.
            long position = sql.binlogEnd().packed();
            Marker marker = new Marker(sql.run(), position);
            MysqlSession current = session;
            if (current != null) {
                current.mark(marker, micros);
            }
            return marker;
        });
    }

    @Override
    public String runOf(String state) {
        return ResumeState.parse(state).run();
    }

    @Override
    public Mono<Void> protect() {
        return Mono.empty();
    }

    @Override
    public Mono<Long> retainedBytes() {
        return Mono.empty();
    }

    @Override
    public Session newSession(Obstacles obstacles) {
        MysqlSession made = new MysqlSession(address, control, obstacles);
        session = made;
        return made;
    }

    @Override
    public Mono<Void> cleanUp() {
        return Mono.empty();
    }

    @Override
    public void close() {
        control.close();
    }
}
