package dev.freshet.benchmarks.rig;

/** One measurement, which starts and stops its own servers and throws if an answer is wrong. */
public interface Benchmark {
    /** What {@code benchmarks/run} knows it by. */
    String name();

    void run(Report report) throws Exception;
}
