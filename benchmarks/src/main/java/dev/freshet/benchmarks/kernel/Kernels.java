package dev.freshet.benchmarks.kernel;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.trace.Matches;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds for each row of a batch of orders, in each of the steps that a change goes through. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Kernels.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class Kernels {
    static final int ROWS = 16_384;

    private static final int KEYS = 1 << 20;
    private static final List<Type> TYPES = List.of(Type.BIGINT, Type.TEXT, Type.numeric(12, 2), Type.TIMESTAMPTZ);
    private static final RowOrder BY_ID = RowOrder.of(TYPES, List.of(0));
    private static final RowOrder BY_TEXT = RowOrder.of(TYPES, List.of(1));

    private final Random random = new Random(1);
    private final Batch texts = texts(random.ints(ROWS, 0, KEYS));
    private final Batch rows = parse(texts);
    private final Batch probes = rows.project(List.of(0));
    private final Trace table = Trace.of(Run.of(BY_ID, parse(texts(IntStream.range(0, KEYS)))));
    private final List<Run> halves =
            List.of(Run.of(BY_ID, rows.copyRange(0, ROWS / 2)), Run.of(BY_ID, rows.copyRange(ROWS / 2, ROWS)));
    private final byte[] frame = encode();

    @Benchmark
    public Batch parse() {
        return parse(texts);
    }

    @Benchmark
    public Run sortByInteger() {
        return Run.of(BY_ID, rows);
    }

    @Benchmark
    public Run sortByText() {
        return Run.of(BY_TEXT, rows);
    }

    @Benchmark
    public Run merge() {
        return Run.merge(BY_ID, halves);
    }

    @Benchmark
    public int lookUpInAMillion() {
        int found = 0;
        for (Iterator<Matches> matches = table.lookup(probes); matches.hasNext(); ) {
            found += matches.next().rows().size();
        }
        if (found != ROWS) {
            throw new IllegalStateException("found " + found + " of " + ROWS + " keys");
        }
        return found;
    }

    @Benchmark
    public final byte[] encode() {
        return Frame.encode(List.of(new Section(1, List.of(rows))));
    }

    @Benchmark
    public List<Section> decode() {
        return Frame.decode(frame, () -> "the frame");
    }

    private static Batch texts(IntStream ids) {
        BatchBuilder batch = new BatchBuilder(Collections.nCopies(TYPES.size(), Type.TEXT), ROWS);
        ids.forEach(id -> {
            List<String> values = List.of(
                    Integer.toString(id),
                    "order number " + id,
                    BigDecimal.valueOf(id % 50_021, 2).toPlainString(),
                    LocalDate.ofEpochDay(id % 20_000) + " 12:30:00+00");
            for (int column = 0; column < values.size(); column++) {
                ((BytesColumn.Builder) batch.column(column)).appendString(values.get(column));
            }
            batch.endRow(1);
        });
        return batch.build();
    }

    private static Batch parse(Batch texts) {
        List<Column> columns = new ArrayList<>();
        for (Type type : TYPES) {
            BytesColumn text = (BytesColumn) texts.column(columns.size());
            TextForm form = TextForm.of(type);
            ColumnBuilder out = ColumnBuilder.of(type.layout(), text.size());
            for (int row = 0; row < text.size(); row++) {
                form.parse(text.bytes(), text.start(row), text.end(row), out);
            }
            columns.add(out.build());
        }
        return texts.withColumns(columns);
    }
}
