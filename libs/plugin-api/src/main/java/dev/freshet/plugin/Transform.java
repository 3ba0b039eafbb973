package dev.freshet.plugin;

/**
 * What a plugin does to each row of one subsource. One thread uses it at a time, and rows come in no particular order.
 * It need not be deterministic: when a row changes upstream, Freshet takes back the rows that it stored.
 */
@FunctionalInterface
public interface Transform {
    /**
     * Emits the rows that {@code input} becomes, if any. Neither argument may be used after it returns. When it has run
     * for too long, its thread is interrupted.
     *
     * @throws Exception to make the input row an error, and discard what was emitted for it
     */
    void apply(Row input, Output output) throws Exception;
}
