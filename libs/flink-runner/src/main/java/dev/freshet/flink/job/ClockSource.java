package dev.freshet.flink.job;

import dev.freshet.flink.spec.JobSpec;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** The job's only source: each of the {@link Rounds} as its frames, and then a watermark. It has no splits and no state. */
record ClockSource(JobSpec spec) implements Source<Share, SourceSplit, Void> {
    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Share, SourceSplit> createReader(SourceReaderContext context) {
        return new ClockReader(spec, context.getUserCodeClassLoader());
    }

    @Override
    public SplitEnumerator<SourceSplit, Void> createEnumerator(SplitEnumeratorContext<SourceSplit> context) {
        return new NoSplits();
    }

    @Override
    public SplitEnumerator<SourceSplit, Void> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Void state) {
        return new NoSplits();
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return new NeverStored<>();
    }

    @Override
    public SimpleVersionedSerializer<Void> getEnumeratorCheckpointSerializer() {
        return new NeverStored<>();
    }

    private static UnsupportedOperationException noCheckpoints() {
        return new UnsupportedOperationException(
                "a view's job takes no checkpoint or savepoint: the store has all that it needs");
    }

    private static final class NoSplits implements SplitEnumerator<SourceSplit, Void> {
        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {}

        @Override
        public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public Void snapshotState(long checkpoint) {
            throw noCheckpoints();
        }

        @Override
        public void close() {}
    }

    private static final class NeverStored<T> implements SimpleVersionedSerializer<T> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(T value) {
            throw noCheckpoints();
        }

        @Override
        public T deserialize(int version, byte[] bytes) {
            throw noCheckpoints();
        }
    }
}
