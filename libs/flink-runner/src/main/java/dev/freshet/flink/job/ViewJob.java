package dev.freshet.flink.job;

import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.flink.spec.JobSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Lays out a view's job, and submits it. The JobManager runs this. */
public final class ViewJob {
    private static final int ATTEMPTS = 6;

    private ViewJob() {}

    /** Takes an encoded {@link JobSpec}. */
    public static void main(String[] arguments) throws Exception {
        JobSpec spec = JobSpec.decode(arguments[0]);
        PartitionedPlan plan = spec.plan();
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment(settings());
        flink.getCheckpointConfig().disableCheckpointing();
        flink.setParallelism(plan.parallelism());
        // A record is already a batch, and a watermark must not wait.
        flink.setBufferTimeout(0);

        List<SingleOutputStreamOperator<Void>> stages = new ArrayList<>();
        stages.add(flink.fromSource(
                        new ClockSource(spec), WatermarkStrategy.noWatermarks(), "clock", Types.POJO(Share.class))
                .setParallelism(1)
                .rebalance()
                .transform("read", Types.VOID, new ReadOperator(spec)));
        for (int stage = 1; stage < plan.lastStage(); stage++) {
            stages.add(arrivals(plan, stages).transform("stage-" + stage, Types.VOID, new StageOperator(spec, stage)));
        }
        arrivals(plan, stages)
                .transform("commit", Types.VOID, new CommitOperator(spec))
                .setParallelism(1);
        flink.executeAsync("freshet " + spec.viewName());
    }

    /** What some stages send to the one after them. */
    private static DataStream<Parcel> arrivals(PartitionedPlan plan, List<SingleOutputStreamOperator<Void>> earlier) {
        int stage = earlier.size();
        return IntStream.range(0, stage)
                .filter(sender -> plan.receiversOf(sender).contains(stage))
                .<DataStream<Parcel>>mapToObj(sender -> earlier.get(sender).getSideOutput(Parcel.to(stage)))
                .reduce((some, more) -> some.union(more))
                .orElseThrow()
                .partitionCustom((Integer subtask, int count) -> subtask, Parcel::subtask);
    }

    /** A job that keeps failing must end, so that its owner can tell the view's readers why. */
    private static Configuration settings() {
        return new Configuration()
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                .set(PipelineOptions.CLOSURE_CLEANER_LEVEL, ExecutionConfig.ClosureCleanerLevel.NONE)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF, Duration.ofSeconds(1))
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_BACKOFF_MULTIPLIER, 2.0)
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF, Duration.ofSeconds(10))
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, ATTEMPTS)
                .set(
                        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
                        Duration.ofMinutes(10));
    }
}
