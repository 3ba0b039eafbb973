package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import java.io.Serializable;
import java.util.List;

/**
 * The rows that some fragments send to another, which reads them as the relation of the channel's number.
 *
 * @param stage that of its receiver
 * @param key by which its rows are sorted
 */
public record Channel(int stage, List<Type> types, List<Integer> key) implements Serializable {
    /** The answer's rows. This and the next two lead to the {@link Gathering}. */
    static final int ROWS = 0;

    static final int ERRORS = 1;

    /** Holds each fragment's wake time, if it has one. */
    static final int WAKE_TIMES = 2;

    public Channel {
        types = List.copyOf(types);
        key = List.copyOf(key);
    }

    RowOrder order() {
        return RowOrder.of(types, key);
    }
}
