package dev.freshet.benchmarks.tpch;

import dev.freshet.benchmarks.rig.Samples;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** An engine that keeps one view over the warehouse's stream. */
interface Contender {
    /** How long the stream took, from its first row to the view's last change, and the view's rows then. */
    record Lap(double seconds, Answer answer) {}

    Lap run() throws Exception;

    /** How much more heap is live after the stream than before it. */
    long retainedBytes() throws Exception;

    static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** A Flink job's cluster lets go of its state a little after the job ends. */
    static long settledHeap() {
        long heap = liveHeap();
        long before;
        do {
            before = heap;
            Samples.rest(Duration.ofSeconds(1));
            heap = liveHeap();
        } while (before - heap > 100_000);
        return heap;
    }

    /** Until the process uses under a fifth of a core. */
    static void awaitQuiet() {
        Duration before;
        do {
            before = cpu();
            Samples.rest(Duration.ofMillis(300));
        } while (cpu().minus(before).toMillis() >= 60);
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
