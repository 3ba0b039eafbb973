package dev.freshet.query.feed;

import dev.freshet.store.hold.Reader;
import dev.freshet.store.hold.ReaderHold;
import dev.freshet.store.hold.ReaderHolds;
import java.util.Set;
import reactor.core.publisher.Mono;

/** A hold that follows a feed from time to time, and from one meaning's relations to the next's. */
final class Claim implements AutoCloseable {
    private final ReaderHolds holds;
    private Reader reader = Reader.FEED;
    private Set<Long> relations;
    private ReaderHold hold;
    private boolean closed;

    Claim(ReaderHolds holds, Set<Long> relations, long time) {
        this.holds = holds;
        this.relations = relations;
        this.hold = holds.open(reader, relations, time);
    }

    synchronized Mono<Void> secure() {
        return hold.secure();
    }

    synchronized void move(Reader newReader, Set<Long> newRelations, long time) {
        if (closed || (newReader == reader && newRelations.equals(relations))) {
            hold.advance(time);
            return;
        }
        ReaderHold former = hold;
        hold = holds.open(newReader, newRelations, time);
        reader = newReader;
        relations = newRelations;
        former.close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        hold.close();
    }
}
