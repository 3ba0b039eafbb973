package dev.freshet.store.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.store.Shop;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

class FrameTest {
    private static final List<Type> LAYOUTS = List.of(Type.BIGINT, Type.BYTEA, Type.NUMERIC);
    private static final int HEADER_BYTES = 16;

    @Property(seed = "1", tries = 150)
    void everyValueComesBack(@ForAll long seed) {
        Random random = new Random(seed);
        List<Section> sections = new ArrayList<>();
        for (int section = random.nextInt(4); section > 0; section--) {
            List<Type> types =
                    random.ints(random.nextInt(5), 0, 3).mapToObj(LAYOUTS::get).toList();
            List<Batch> batches = new ArrayList<>();
            for (int batch = random.nextInt(3); batch >= 0; batch--) {
                batches.add(randomBatch(random, types, random.nextInt(random.nextBoolean() ? 10 : 300)));
            }
            sections.add(new Section(random.nextLong(), batches));
        }
        assertThat(describe(Frame.decode(Frame.encode(sections), () -> "it"))).isEqualTo(describe(sections));
    }

    @Example
    void framesWithAColumnInCommonEachReadBackWhole() {
        Column common = LongColumn.of(new Random(1).longs(2000).toArray());
        Column own = LongColumn.of(new Random(2).longs(2000).toArray());
        List<Batch> batches = List.of(
                Batch.inserting(List.of(common, own), 2000),
                Batch.inserting(List.of(own.repeat(0, 2000), common, common), 2000));
        Compressor compressor = new Compressor(batches);
        for (Batch batch : batches) {
            List<Section> sections = List.of(new Section(0, List.of(batch)));
            List<Section> read = Frame.decode(Frame.encode(sections, compressor), () -> "frame");
            assertThat(Frame.encode(read)).isEqualTo(Frame.encode(sections));
        }
    }

    @Example
    void aBodyOfManyStretchesComesBack() {
        Random random = new Random(3);
        List<Batch> batches = IntStream.of(4000, 1, 30_000, 0, 2500, 2501, 7)
                .mapToObj(rows -> randomBatch(random, LAYOUTS, rows))
                .toList();
        List<Section> sections = List.of(new Section(0, batches), new Section(1, batches));
        Compressor sharing =
                new Compressor(Stream.concat(batches.stream(), batches.stream()).toList());
        List<String> expected = describe(sections);
        for (byte[] frame :
                List.of(Frame.encode(sections), Frame.encode(sections, sharing), Frame.encodePlain(sections))) {
            assertThat(describe(Frame.decode(frame, () -> "it"))).isEqualTo(expected);
        }
    }

    @Example
    void aColumnMayBeginInsideItsArray() {
        BytesColumn column = new BytesColumn("xxabc".getBytes(UTF_8), new int[] {2, 3, 5, 99}, null, 2);
        List<Section> sections = List.of(new Section(1, List.of(Batch.inserting(List.of(column), 2))));
        assertThat(describe(Frame.decode(Frame.encode(sections), () -> "it"))).isEqualTo(describe(sections));
    }

    @Example
    void arrowItselfReadsTheStream() throws IOException {
        NumericColumn.Builder prices = new NumericColumn.Builder(2);
        prices.appendNarrow(1250, 2);
        prices.appendNull();
        Batch batch = new Batch(
                List.of(LongColumn.of(7, 8), BytesColumn.of(null, "hi"), prices.build()), new long[] {1, -2}, 2);
        byte[] frame = Frame.encode(List.of(new Section(0, List.of(batch))));

        int start = HEADER_BYTES + Long.BYTES;
        try (RootAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(
                        new ByteArrayInputStream(frame, start, frame.length - start), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            Map<String, List<Object>> fields = new HashMap<>();
            for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
                fields.put(vector.getName(), Arrays.asList(vector.getObject(0), vector.getObject(1)));
            }
            assertThat(fields.get("long")).containsExactly(7L, 8L);
            assertThat(fields.get("bytes")).containsExactly(null, "hi".getBytes(UTF_8));
            assertThat(fields.get("unscaled")).containsExactly(1250L, null);
            assertThat(fields.get("scale")).startsWith((byte) 2);
            assertThat(fields.get("diff")).containsExactly(1L, -2L);
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Example
    void anyChangedOrMissingByteIsNoticed() {
        for (int rows : new int[] {1, 60}) {
            byte[] frame = Frame.encode(List.of(new Section(0, List.of(randomBatch(new Random(2), LAYOUTS, rows)))));
            for (int index = 0; index < frame.length; index += index < HEADER_BYTES ? 1 : 13) {
                byte[] flipped = frame.clone();
                flipped[index] ^= 1;
                for (byte[] damaged : List.of(flipped, Arrays.copyOf(frame, index))) {
                    assertThatThrownBy(() -> Frame.decode(damaged, () -> "batch 7"))
                            .satisfies(Shop.failure(ErrorCode.DAMAGED_DATA, "batch 7 is damaged"));
                }
            }
        }
    }

    @Example
    void aLaterFormatIsRefused() {
        ByteBuffer frame = ByteBuffer.wrap(Frame.encode(List.of())).order(ByteOrder.LITTLE_ENDIAN);
        frame.putShort(4, (short) 2);
        CRC32C checksum = new CRC32C();
        checksum.update(frame.array(), 0, 12);
        frame.putInt(12, (int) checksum.getValue());
        assertThatThrownBy(() -> Frame.decode(frame.array(), () -> "batch 7"))
                .satisfies(Shop.failure(ErrorCode.UNSUPPORTED, "batch 7 has format version 2"));
    }

    private static Batch randomBatch(Random random, List<Type> types, int rows) {
        BatchBuilder batch = new BatchBuilder(types, rows);
        boolean hasNulls = random.nextBoolean();
        for (int row = 0; row < rows; row++) {
            for (int index = 0; index < types.size(); index++) {
                ColumnBuilder column = batch.column(index);
                if (hasNulls && random.nextInt(4) == 0) {
                    column.appendNull();
                } else if (column instanceof LongColumn.Builder longs) {
                    longs.appendLong(random.nextLong());
                } else if (column instanceof BytesColumn.Builder bytes) {
                    byte[] value = new byte[random.nextInt(20)];
                    random.nextBytes(value);
                    bytes.appendBytes(value, 0, value.length);
                } else if (random.nextInt(8) == 0) {
                    ((NumericColumn.Builder) column).appendSpecial((byte) (NumericColumn.NAN + random.nextInt(3)));
                } else {
                    BigDecimal value = new BigDecimal(new BigInteger(random.nextInt(130), random), random.nextInt(300));
                    ((NumericColumn.Builder) column).appendDecimal(random.nextBoolean() ? value : value.negate());
                }
            }
            batch.endRow(random.nextLong());
        }
        return batch.build();
    }

    private static List<String> describe(List<Section> sections) {
        List<String> lines = new ArrayList<>();
        for (Section section : sections) {
            for (Batch batch : section.batches()) {
                lines.add(section.tag() + " "
                        + batch.columns().stream().map(Object::getClass).toList());
                for (int row = 0; row < batch.size(); row++) {
                    lines.add("diff " + batch.diff(row));
                    for (Column column : batch.columns()) {
                        lines.add(describe(column, row));
                    }
                }
            }
        }
        return lines;
    }

    private static String describe(Column column, int row) {
        if (column.isNull(row)) {
            return "null";
        } else if (column instanceof LongColumn longs) {
            return String.valueOf(longs.get(row));
        } else if (column instanceof BytesColumn bytes) {
            return Arrays.toString(Arrays.copyOfRange(bytes.bytes(), bytes.start(row), bytes.end(row)));
        }
        NumericColumn numerics = (NumericColumn) column;
        return numerics.scales()[row] + " " + (numerics.isFinite(row) ? numerics.copyDecimal(row) : "special");
    }
}
