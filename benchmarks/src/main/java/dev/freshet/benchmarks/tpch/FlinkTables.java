package dev.freshet.benchmarks.tpch;

import java.util.HashMap;
import java.util.Set;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/** Connects Flink to the current {@link FlinkJob}, with rows in Flink's internal form. It is public for Flink to find. */
public final class FlinkTables implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    static final String NAME = "warehouse";

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context context) {
        return new Changes(context.getObjectIdentifier().getObjectName(), rowType(context));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context context) {
        return new Results(rowType(context));
    }

    private static RowType rowType(DynamicTableFactory.Context context) {
        return (RowType) context.getPhysicalRowDataType().getLogicalType();
    }

    private record Changes(String table, RowType type) implements ScanTableSource, DataStreamScanProvider {
        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.all();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return this;
        }

        @Override
        public DataStream<RowData> produceDataStream(ProviderContext context, StreamExecutionEnvironment environment) {
            String name = table;
            FlatMapFunction<Long, RowData> emit =
                    (index, out) -> FlinkJob.current().emit(name, index.intValue(), out);
            return environment
                    .fromSequence(0, FlinkJob.current().size(table))
                    .setParallelism(1)
                    .flatMap(emit, InternalTypeInfo.of(type))
                    .setParallelism(1);
        }

        @Override
        public boolean isBounded() {
            return true;
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return table;
        }
    }

    private record Results(RowType type) implements DynamicTableSink, DataStreamSinkProvider {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return this;
        }

        @Override
        public DataStreamSink<?> consumeDataStream(ProviderContext context, DataStream<RowData> changes) {
            return changes.flatMap(new Tally(new RowDataSerializer(type)), InternalTypeInfo.of(type))
                    .setParallelism(changes.getParallelism())
                    .sinkTo(new DiscardingSink<>())
                    .setParallelism(changes.getParallelism());
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "results";
        }
    }

    private static final class Tally extends RichFlatMapFunction<RowData, RowData> {
        private static final long serialVersionUID = 1;

        private final RowDataSerializer serializer;
        private final HashMap<BinaryRowData, Integer> counts = new HashMap<>();

        Tally(RowDataSerializer serializer) {
            this.serializer = serializer;
        }

        @Override
        public void flatMap(RowData change, Collector<RowData> unused) {
            boolean comes = change.getRowKind() == RowKind.INSERT || change.getRowKind() == RowKind.UPDATE_AFTER;
            BinaryRowData row = serializer.toBinaryRow(change).copy();
            row.setRowKind(RowKind.INSERT);
            counts.merge(row, comes ? 1 : -1, (had, more) -> had + more == 0 ? null : had + more);
        }

        @Override
        public void close() {
            FlinkJob.current().finish(counts);
        }
    }
}
