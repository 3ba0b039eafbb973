package dev.freshet.dataflow.trace;

import java.util.function.IntConsumer;

/**
 * How many rows a lookup gives each probe at most.
 *
 * @param exceeded told the position of each probe that has more
 */
public record Quota(long rows, IntConsumer exceeded) {
    public static final Quota NONE = new Quota(Long.MAX_VALUE, probe -> {});
}
