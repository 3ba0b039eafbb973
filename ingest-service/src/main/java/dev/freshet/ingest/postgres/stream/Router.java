package dev.freshet.ingest.postgres.stream;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.FollowedTables;
import dev.freshet.ingest.postgres.table.Pin;
import dev.freshet.ingest.postgres.table.RelationShape;
import dev.freshet.ingest.upstream.OperationBuffer;
import dev.freshet.model.upstream.UpstreamTable;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Knows which mirrors want the changes of each member, and whether the stream's description of it suits them. */
final class Router {
    private static final Route[] NO_ROUTES = {};

    /** One mirror's interest in one member. */
    static final class Route {
        final OperationBuffer buffer;
        private final int[] places;
        private final FollowedTable table;
        private final long[] types;
        private @Nullable FreshetException mismatch;

        private Route(FollowedTable table, RelationShape member, OperationBuffer buffer) {
            this.table = table;
            this.places = table.places(member);
            this.types = table.typeOids(member);
            this.buffer = buffer;
        }

        /** Appends the mirror's values of a tuple, and returns about how much memory that took. */
        long append(long operation, Message message, Tuple tuple, long member, long position) {
            long bytes = 0;
            for (int column = 0; column < places.length; column++) {
                bytes += tuple.copy(message, places[column], buffer.values(column));
            }
            return bytes + buffer.endRow(operation, member, position);
        }
    }

    /** A Relation message: for each column, whether it is sent to identify an old row, and its type. */
    private record Layout(boolean wholeRows, boolean[] identifying, long[] types) {}

    private final FollowedTables tables;
    private final IntObjectMap<Layout> layouts = new IntObjectHashMap<>();
    private final IntObjectMap<Route[]> routes = new IntObjectHashMap<>();
    private final Map<Long, OperationBuffer> buffers = new HashMap<>();
    private @Nullable Map<Long, FollowedTable> routed;

    Router(FollowedTables tables) {
        this.tables = tables;
    }

    /** Takes up any change in what is followed. Only between transactions, so that each is logged whole or not at all. */
    @SuppressWarnings("ReferenceEquality")
    void refresh() {
        Map<Long, FollowedTable> followed = tables.current();
        if (followed == routed) {
            return;
        }
        routed = followed;
        routes.clear();
        buffers.keySet().retainAll(followed.keySet());
        followed.forEach((id, table) -> {
            OperationBuffer buffer = buffers.computeIfAbsent(
                    id, absent -> new OperationBuffer(table.mirror().memberColumn()));
            for (RelationShape member : table.shape().members()) {
                int oid = (int) member.oid();
                Route route = new Route(table, member, buffer);
                Layout layout = layouts.get(oid);
                route.mismatch = layout == null ? null : mismatch(route, layout);
                Route[] extended = Arrays.copyOf(routesOf(oid), routesOf(oid).length + 1);
                extended[extended.length - 1] = route;
                routes.put(oid, extended);
            }
        });
    }

    /** Reads a Relation message, which comes before a member's first change and after any change to its definition. */
    void describe(Message message) {
        int oid = message.readInt();
        message.skipString();
        message.skipString();
        boolean wholeRows = message.readByte() == 'f';
        boolean[] identifying = new boolean[message.readShort()];
        long[] types = new long[identifying.length];
        for (int place = 0; place < identifying.length; place++) {
            identifying[place] = (message.readByte() & 1) != 0;
            message.skipString();
            types[place] = Integer.toUnsignedLong(message.readInt());
            message.skip(Integer.BYTES);
        }
        Layout layout = new Layout(wholeRows, identifying, types);
        layouts.put(oid, layout);
        for (Route route : routesOf(oid)) {
            route.mismatch = mismatch(route, layout);
        }
    }

    Route[] routesOf(int oid) {
        Route[] found = routes.get(oid);
        return found == null ? NO_ROUTES : found;
    }

    /** Whether a route takes a change of the transaction that commits at a position. If it cannot, its mirror fails. */
    boolean admits(Route route, long position) {
        if (position < route.table.pin().from()) {
            return false;
        }
        if (route.mismatch != null) {
            tables.fail(route.table.mirror().id(), route.mismatch);
            return false;
        }
        return true;
    }

    Map<Long, Batch> take() {
        Map<Long, Batch> taken = new TreeMap<>();
        buffers.forEach((id, buffer) -> {
            if (!buffer.isEmpty()) {
                taken.put(id, buffer.take());
            }
        });
        return taken;
    }

    /** The catalog can tell that a type or an identity is different, but only the stream that it was so for a while. */
    private static @Nullable FreshetException mismatch(Route route, Layout layout) {
        UpstreamTable pinned = route.table.mirror().table();
        if (Arrays.stream(route.places).anyMatch(place -> place >= layout.identifying.length)) {
            return Pin.changed(pinned, "a column was dropped");
        }
        for (int column = 0; column < route.places.length; column++) {
            if (layout.types[route.places[column]] != route.types[column]) {
                return Pin.changed(
                        pinned, "column \"" + pinned.columns().get(column).name() + "\" was sent with another type");
            }
        }
        boolean identified = pinned.key().isEmpty()
                ? layout.wholeRows
                : pinned.key().stream().allMatch(column -> layout.identifying[route.places[column]]);
        return identified ? null : Pin.identityChanged(pinned);
    }
}
