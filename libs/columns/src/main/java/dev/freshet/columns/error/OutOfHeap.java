package dev.freshet.columns.error;

import java.util.function.Supplier;

/** Turns running out of heap into an ordinary failure. Reactor would tell no subscriber of the error itself. */
public final class OutOfHeap {
    private OutOfHeap() {}

    /** {@code work} names what is done, as in "the read work". */
    public static <T> T guard(String work, Supplier<T> computation) {
        try {
            return computation.get();
        } catch (OutOfMemoryError error) {
            throw failure(work, error);
        }
    }

    public static FreshetException failure(String work, Throwable cause) {
        return new FreshetException(ErrorCode.TOO_LARGE, work + " ran out of memory", cause)
                .withHint("Give the server a larger heap, as with JAVA_OPTS=-Xmx8g.");
    }
}
