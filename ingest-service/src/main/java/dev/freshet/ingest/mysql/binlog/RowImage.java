package dev.freshet.ingest.mysql.binlog;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.ingest.mysql.value.ValueForm;
import java.util.Arrays;
import java.util.BitSet;

/** A row as it was logged, which may be without some columns. It is a view of its event, and moves from row to row. */
public final class RowImage {
    private static final int NULL = -1;

    private final RowShape shape;
    private final BitSet present;
    private final int nullBytes;
    private final byte[] bytes;
    private final int[] starts;
    private final int[] ends;

    RowImage(RowShape shape, BitSet present, byte[] bytes) {
        this.shape = shape;
        this.present = present;
        this.bytes = bytes;
        nullBytes = (present.cardinality() + Byte.SIZE - 1) / Byte.SIZE;
        starts = new int[shape.width()];
        ends = new int[shape.width()];
    }

    public boolean has(int place) {
        return present.get(place);
    }

    public boolean isSameAt(int place, RowImage other) {
        if (starts[place] == NULL || other.starts[place] == NULL) {
            return starts[place] == other.starts[place];
        }
        return Arrays.equals(bytes, starts[place], ends[place], other.bytes, other.starts[place], other.ends[place]);
    }

    public void copy(int place, ValueForm form, BytesColumn.Builder out) {
        if (starts[place] == NULL) {
            out.appendNull();
        } else {
            form.appendCell(bytes, starts[place], ends[place], out);
        }
    }

    /** Moves to the row that starts at an offset, and returns where it ends. */
    int moveTo(int start) {
        int at = start + nullBytes;
        int bit = 0;
        for (int place = present.nextSetBit(0); place >= 0; place = present.nextSetBit(place + 1), bit++) {
            if ((bytes[start + bit / Byte.SIZE] >> (bit % Byte.SIZE) & 1) != 0) {
                starts[place] = NULL;
                continue;
            }
            int size = shape.size(place);
            if (size < 0) {
                int prefix = -size;
                size = 0;
                for (int index = 0; index < prefix; index++) {
                    size |= (bytes[at++] & 0xFF) << (index * Byte.SIZE);
                }
            }
            starts[place] = at;
            at += size;
            ends[place] = at;
        }
        return at;
    }
}
