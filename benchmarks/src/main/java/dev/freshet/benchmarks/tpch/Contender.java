package dev.freshet.benchmarks.tpch;

import java.lang.management.ManagementFactory;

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
}
