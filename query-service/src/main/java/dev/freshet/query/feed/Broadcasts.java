package dev.freshet.query.feed;

import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This process's broadcasts: one for each topic that somebody keeps up with. */
final class Broadcasts {
    private final Store store;
    private final Workers workers;
    private final long sharedBytes;
    private final Map<Topic, Broadcast> running = new ConcurrentHashMap<>();

    Broadcasts(Store store, Workers workers, long sharedBytes) {
        this.store = store;
        this.workers = workers;
        this.sharedBytes = sharedBytes;
    }

    /** Joins the topic's broadcast, if there is one that serves a position. The cause of a failed one may be mended by now. */
    synchronized @Nullable Broadcast join(Topic topic, Subscriber listener, long position) {
        Broadcast broadcast = running.get(topic);
        if (broadcast == null
                || broadcast.backlog().failure() != null
                || !broadcast.backlog().serves(position, listener.until())) {
            return null;
        }
        broadcast.add(listener);
        return broadcast;
    }

    /** Makes a broadcast of a cursor that has caught up, and joins it, unless the topic has one. */
    synchronized @Nullable Broadcast found(Topic topic, Subscriber listener, Cursor cursor, Cursor.Stride last) {
        Broadcast known = running.get(topic);
        if (known != null && known.backlog().failure() == null) {
            return null;
        }
        Claim claim = new Claim(store.readerHolds(), last.meaning().ids(), last.through());
        Broadcast broadcast = new Broadcast(cursor, last.through(), claim, workers, this::bytesForEach);
        running.put(topic, broadcast);
        broadcast.add(listener);
        broadcast.start(store.timeline().updates());
        return broadcast;
    }

    synchronized void leave(Topic topic, Subscriber listener, Broadcast broadcast) {
        if (broadcast.remove(listener)) {
            running.remove(topic, broadcast);
        }
    }

    private long bytesForEach() {
        return sharedBytes / Math.max(4, running.size());
    }
}
