package dev.freshet.launcher.harness;

import dev.freshet.launcher.Main;
import java.util.concurrent.CompletableFuture;

/** Runs Freshet for no longer than the JVM of its test lives, however that ends. */
public final class TetheredMain {
    static final String OWNER = "test.owner";

    private TetheredMain() {}

    public static void main(String[] arguments) {
        CompletableFuture<Void> unused = ProcessHandle.of(Long.getLong(OWNER))
                .map(ProcessHandle::onExit)
                .orElseGet(() -> CompletableFuture.completedFuture(null))
                .thenRun(() -> Runtime.getRuntime().halt(1));
        Main.main(arguments);
    }
}
