package dev.freshet.ingest.postgres.stream;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.store.source.Operations;
import java.util.Objects;

/** Where the values of a row lie in a message. It is reused for every row. */
final class Tuple {
    /** PostgreSQL's limit. */
    private static final int MAX_COLUMNS = 1600;

    private static final int NULL = -1;
    private static final int UNCHANGED = -2;

    private final int[] starts = new int[MAX_COLUMNS];
    private final int[] lengths = new int[MAX_COLUMNS];
    private int width;

    void read(Message message) {
        width = message.readShort();
        for (int place = 0; place < width; place++) {
            byte form = message.readByte();
            switch (form) {
                case 't' -> {
                    lengths[place] = message.readInt();
                    starts[place] = message.skip(lengths[place]);
                }
                case 'n' -> lengths[place] = NULL;
                case 'u' -> lengths[place] = UNCHANGED;
                default -> throw new IllegalStateException("pgoutput sent a value in the unknown form " + (char) form);
            }
        }
    }

    /** Appends one value of the message that was last read, and returns its size. */
    int copy(Message message, int place, BytesColumn.Builder out) {
        int length = lengths[Objects.checkIndex(place, width)];
        if (length >= 0) {
            out.appendBytes(message.bytes(), starts[place], starts[place] + length);
            return length;
        }
        if (length == NULL) {
            out.appendNull();
        } else {
            out.write(Operations.UNCHANGED);
            out.endValue();
        }
        return 0;
    }
}
