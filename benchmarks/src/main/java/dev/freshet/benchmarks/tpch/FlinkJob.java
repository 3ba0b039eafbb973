package dev.freshet.benchmarks.tpch;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** What one job's sources and sink share with the benchmark. Flink serializes its functions, so they find it here. */
final class FlinkJob {
    private static volatile @Nullable FlinkJob current;

    /** The sources wait for these before their first row and after their last. */
    final CompletableFuture<Boolean> start = new CompletableFuture<>();

    final CompletableFuture<Boolean> end = new CompletableFuture<>();

    private final Map<String, List<RowData>> streams;
    private final Map<RowData, Integer> results = new ConcurrentHashMap<>();
    private volatile long finishedAt;

    private FlinkJob(Map<String, List<RowData>> streams) {
        this.streams = streams;
    }

    static FlinkJob begin(Map<String, List<RowData>> streams) {
        FlinkJob job = new FlinkJob(streams);
        current = job;
        return job;
    }

    static FlinkJob current() {
        return requireNonNull(current);
    }

    int size(String table) {
        return requireNonNull(streams.get(table)).size();
    }

    /** The index after the last row marks the end. */
    void emit(String table, int index, Collector<RowData> out) {
        List<RowData> rows = requireNonNull(streams.get(table));
        if (index == 0) {
            start.join();
        }
        if (index < rows.size()) {
            out.collect(rows.get(index));
        } else {
            end.join();
        }
    }

    /** Each of the sink's tasks calls this once. */
    synchronized void finish(Map<? extends RowData, Integer> counts) {
        finishedAt = System.nanoTime();
        counts.forEach((row, count) -> results.merge(row, count, Integer::sum));
    }

    long finishedAt() {
        return finishedAt;
    }

    Map<RowData, Integer> results() {
        return results;
    }
}
