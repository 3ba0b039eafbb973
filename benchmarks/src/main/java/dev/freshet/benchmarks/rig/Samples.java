package dev.freshet.benchmarks.rig;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/** Repeated measurements of one thing. */
public final class Samples {
    private final List<Double> values = new ArrayList<>();

    /** How many seconds the work took. */
    public static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    /** Lets time pass. */
    public static void rest(Duration duration) {
        Awaitility.await().pollDelay(duration).forever().until(() -> true);
    }

    public void add(double value) {
        values.add(value);
    }

    public double median() {
        return quantile(0.5);
    }

    public double quantile(double fraction) {
        return values.stream()
                .sorted()
                .skip(Math.min((long) (fraction * values.size()), values.size() - 1L))
                .findFirst()
                .orElseThrow();
    }

    /** Prints the values in their order beside the table, since a median hides a cold first round and a noisy machine. */
    public void show(String what) {
        System.err.println(what + ": " + values.stream().map("%.3f"::formatted).toList());
    }
}
