package dev.freshet.ingest.mysql.binlog;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A cursor over the changed rows of one event. An insert has nothing before, and a delete nothing after. */
public final class Rows {
    // Each is the type of an insert, and the next two are those of an update and a delete.
    private static final int PLAIN = 23;
    private static final int EXTENDED = 30;
    private static final int COMPRESSED = 166;
    private static final int COMPRESSED_EXTENDED = 169;
    private static final int[] FAMILIES = {PLAIN, EXTENDED, COMPRESSED, COMPRESSED_EXTENDED};
    private static final int PARTIAL_JSON = 39;

    private final @Nullable RowImage before;
    private final @Nullable RowImage after;
    private final int length;
    private int at;

    public Rows(Event event, RowShape shape) throws IOException {
        int family = familyOf(event.type());
        boolean hasBefore = event.type() != family;
        boolean hasAfter = event.type() != family + 2;
        ByteArrayInputStream in = event.body();
        // The table and some flags.
        in.skipNBytes(8);
        if (family == EXTENDED || family == COMPRESSED_EXTENDED) {
            in.skipNBytes(in.readInteger(2) - 2);
        }
        int width = in.readPackedInteger();
        BitSet first = in.readBitSet(width, true);
        BitSet second = hasBefore && hasAfter ? in.readBitSet(width, true) : first;
        byte[] bytes = Compression.rest(in, family >= COMPRESSED);
        before = hasBefore ? new RowImage(shape, first, bytes) : null;
        after = hasAfter ? new RowImage(shape, second, bytes) : null;
        length = bytes.length;
    }

    /** The {@link TableMap#number()} of an event's table. */
    public static long tableNumber(Event event) throws IOException {
        return event.body().readLong(6);
    }

    /** Whether an update gives edits of JSON values in place of the values. Those cannot be read. */
    public static boolean isPartialJson(Event event) {
        return event.type() == PARTIAL_JSON;
    }

    static boolean isRows(int type) {
        return type == PARTIAL_JSON || familyOf(type) != 0;
    }

    public @Nullable RowImage before() {
        return before;
    }

    public @Nullable RowImage after() {
        return after;
    }

    /** Moves both images to the next row, if there is one. */
    public boolean next() {
        if (at >= length) {
            return false;
        }
        at = before == null ? at : before.moveTo(at);
        at = after == null ? at : after.moveTo(at);
        return true;
    }

    private static int familyOf(int type) {
        for (int family : FAMILIES) {
            if (type >= family && type <= family + 2) {
                return family;
            }
        }
        return 0;
    }
}
