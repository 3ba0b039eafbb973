package dev.freshet.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.benchmarks.tpch.Warehouse.Step;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.sql.bind.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.RowKind;

/** Flink SQL in this process, with state on the heap, objects reused, and no checkpoints. The start of a job is not timed. */
final class FlinkView implements Contender {
    private static final Map<String, String> SETTINGS = Map.of(
            "pipeline.object-reuse", "true",
            "state.backend.type", "hashmap",
            "rest.bind-address", "127.0.0.1",
            "rest.address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1",
            "taskmanager.host", "127.0.0.1",
            "heartbeat.timeout", "10min");

    private static final Map<String, String> MINI_BATCH = Map.of(
            "table.exec.mini-batch.enabled", "true",
            "table.exec.mini-batch.allow-latency", "1s",
            "table.exec.mini-batch.size", "10000");

    private final Map<Table, List<RowData>> streams;
    private final Query query;
    private final boolean miniBatch;
    private final int parallelism;
    private List<DataType> resultTypes = List.of();

    FlinkView(Map<Table, List<RowData>> streams, Query query, boolean miniBatch, int parallelism) {
        this.streams = streams.entrySet().stream()
                .filter(stream -> query.reads(stream.getKey().name().name()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        this.query = query;
        this.miniBatch = miniBatch;
        this.parallelism = parallelism;
    }

    @Override
    public String toString() {
        return "Flink at parallelism " + parallelism + (miniBatch ? " with mini-batches" : "");
    }

    static Map<Table, List<RowData>> convert(List<Step> steps) {
        Map<Table, List<RowData>> streams = new HashMap<>();
        // Equal values are one object, or the stream would take gigabytes, and both engines' time would go to the
        // collector.
        Map<Type, Map<String, Object>> values = new HashMap<>();
        for (Step step : steps) {
            List<RowData> rows = streams.computeIfAbsent(step.table(), table -> new ArrayList<>());
            Batch batch = step.rows();
            RowKind arrival = batch.size() == step.changes() ? RowKind.INSERT : RowKind.UPDATE_AFTER;
            for (int row = 0; row < batch.size(); row++) {
                GenericRowData data =
                        new GenericRowData(batch.diff(row) < 0 ? RowKind.UPDATE_BEFORE : arrival, batch.width());
                for (int column = 0; column < batch.width(); column++) {
                    Type type = step.table().columns().get(column).type();
                    String text = TextForm.of(type).format(batch.column(column), row);
                    data.setField(
                            column,
                            values.computeIfAbsent(type, unused -> new HashMap<>())
                                    .computeIfAbsent(text, unused -> internal(type, text)));
                }
                rows.add(data);
            }
        }
        return streams;
    }

    @Override
    public Lap run() throws Exception {
        FlinkJob job = newJob();
        TableResult running = submit();
        job.end.complete(true);
        long began = System.nanoTime();
        job.start.complete(true);
        running.await();
        List<List<Object>> rows = new ArrayList<>();
        job.results().forEach((row, count) -> rows.addAll(Collections.nCopies(count, external(row))));
        return new Lap((job.finishedAt() - began) / 1e9, Answer.of(rows));
    }

    @Override
    public long retainedBytes() throws Exception {
        FlinkJob job = newJob();
        TableResult running = submit();
        long before = Contender.settledHeap();
        job.start.complete(true);
        Contender.awaitQuiet();
        long retained = Contender.liveHeap() - before;
        job.end.complete(true);
        running.await();
        return retained;
    }

    private FlinkJob newJob() {
        Map<String, List<RowData>> byName = new HashMap<>();
        streams.forEach((table, rows) -> byName.put(table.name().name(), rows));
        return FlinkJob.begin(byName);
    }

    /** Returns once the job waits for its first row. */
    private TableResult submit() {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("parallelism.default", Integer.toString(parallelism));
        settings.putAll(miniBatch ? MINI_BATCH : Map.of());
        TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inStreamingMode()
                .withConfiguration(Configuration.fromMap(settings))
                .build());
        for (Table table : streams.keySet()) {
            flink.executeSql("CREATE TABLE %s (%s, PRIMARY KEY (%s) NOT ENFORCED) WITH ('connector' = '%s')"
                    .formatted(
                            table.name().name(),
                            Warehouse.columnList(table),
                            Warehouse.keyList(table),
                            FlinkTables.NAME));
        }
        var view = flink.sqlQuery(query.sql);
        resultTypes = view.getResolvedSchema().getColumnDataTypes();
        TableResult running = view.executeInsert(
                TableDescriptor.forConnector(FlinkTables.NAME).build());
        Contender.awaitQuiet();
        return running;
    }

    private static Object internal(Type type, String text) {
        return switch (type.kind()) {
            case INTEGER -> Integer.valueOf(text);
            case NUMERIC -> DecimalData.fromBigDecimal(new BigDecimal(text), 15, 2);
            case DATE -> Integer.valueOf((int) LocalDate.parse(text).toEpochDay());
            default -> StringData.fromBytes(text.getBytes(UTF_8));
        };
    }

    private List<Object> external(RowData row) {
        List<Object> values = new ArrayList<>();
        for (DataType column : resultTypes) {
            LogicalType type = column.getLogicalType();
            Object value = RowData.createFieldGetter(type, values.size()).getFieldOrNull(row);
            values.add(type.is(LogicalTypeRoot.DATE) ? LocalDate.ofEpochDay((Integer) value) : value);
        }
        return values;
    }
}
