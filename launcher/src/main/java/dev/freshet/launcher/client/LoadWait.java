package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --wait} does.
 *
 * @param timeoutSeconds null for no limit
 */
record LoadWait(Client client, @Nullable Integer timeoutSeconds) {
    private static final long MILLIS_BETWEEN_LOOKS = 200;

    /** Makes a change, and returns once nothing is loading. It fails with a relation that had not failed before. */
    <T> T after(Supplier<T> change) {
        List<String> failedBefore =
                look().stream().filter(Load::failed).map(Load::relation).toList();
        T result = change.get();
        long startNanos = System.nanoTime();
        while (true) {
            List<Load> loads = lookAfterChange().stream()
                    .filter(load -> !load.failed() || !failedBefore.contains(load.relation()))
                    .toList();
            if (loads.isEmpty()) {
                return result;
            }
            for (Load load : loads) {
                if (load.failed()) {
                    throw failure(ErrorCode.NOT_READY, load.relation() + " has failed: " + load.error());
                }
            }
            if (timeoutSeconds != null && System.nanoTime() - startNanos > timeoutSeconds * 1e9) {
                String names = loads.stream().map(Load::relation).collect(Collectors.joining(", "));
                throw failure(ErrorCode.TIMEOUT, "these are still loading after " + timeoutSeconds + " s: " + names);
            }
            pause();
        }
    }

    private List<Load> look() {
        return Load.in(
                client.run(Load.QUERY, timeoutSeconds == null ? Map.of() : Map.of("timeoutSeconds", timeoutSeconds)));
    }

    /** Its failure must not pass for that of the statements. */
    private List<Load> lookAfterChange() {
        try {
            return look();
        } catch (FreshetException e) {
            throw failure(e.code(), "the wait failed: " + e.detail());
        }
    }

    private static void pause() {
        try {
            Thread.sleep(MILLIS_BETWEEN_LOOKS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(ErrorCode.NOT_READY, "the wait was cancelled");
        }
    }

    private static FreshetException failure(ErrorCode code, String reason) {
        return new FreshetException(code, "the statements took effect, but " + reason);
    }
}
