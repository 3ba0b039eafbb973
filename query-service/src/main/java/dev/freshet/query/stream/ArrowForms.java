package dev.freshet.query.stream;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.store.format.ArrowOutput;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;

/** The Arrow type of each SQL type. A value is given exactly or refused, never approximated. */
final class ArrowForms {
    private static final int DECIMAL128_DIGITS = 38;
    private static final int DECIMAL256_DIGITS = 76;
    private static final int UUID_BYTES = 16;
    private static final int INTERVAL_BYTES = 16;
    private static final long NANOS_PER_MICRO = 1_000;
    private static final long UNIX_EPOCH_MICROS = DateTimes.UNIX_EPOCH_DAYS * DateTimes.MICROS_PER_DAY;

    /** Arrow's union of types, whose names are also those of the types' tables. */
    private static final class Kinds {
        static final byte BOOL = org.apache.arrow.flatbuf.Type.Bool;
        static final byte INT = org.apache.arrow.flatbuf.Type.Int;
        static final byte FLOAT = org.apache.arrow.flatbuf.Type.FloatingPoint;
        static final byte DECIMAL = org.apache.arrow.flatbuf.Type.Decimal;
        static final byte UTF8 = org.apache.arrow.flatbuf.Type.Utf8;
        static final byte BINARY = org.apache.arrow.flatbuf.Type.Binary;
        static final byte FIXED_BINARY = org.apache.arrow.flatbuf.Type.FixedSizeBinary;
        static final byte DATE = org.apache.arrow.flatbuf.Type.Date;
        static final byte TIME = org.apache.arrow.flatbuf.Type.Time;
        static final byte TIMESTAMP = org.apache.arrow.flatbuf.Type.Timestamp;
        static final byte INTERVAL = org.apache.arrow.flatbuf.Type.Interval;
        static final byte LIST = org.apache.arrow.flatbuf.Type.List;
    }

    /** Puts a value that is not NULL. Throws {@link ArithmeticException} if the Arrow type lacks it. */
    @FunctionalInterface
    private interface Cell {
        void put(Column column, int row, ByteBuffer out);
    }

    private ArrowForms() {}

    static ArrowForm of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> new ArrowForm(Kinds.BOOL, ArrowForms::plain, ArrowForms::addBooleans);
            case SMALLINT ->
                integer(type, Short.BYTES, (column, row, out) -> out.putShort((short) longAt(column, row)));
            case INTEGER -> integer(type, Integer.BYTES, (column, row, out) -> out.putInt((int) longAt(column, row)));
            case BIGINT ->
                new ArrowForm(Kinds.INT, metadata -> Int.createInt(metadata, Long.SIZE, true), ArrowForms::addLongs);
            case REAL ->
                new ArrowForm(
                        Kinds.FLOAT,
                        metadata -> FloatingPoint.createFloatingPoint(metadata, Precision.SINGLE),
                        cells(
                                type,
                                Float.BYTES,
                                (column, row, out) -> out.putFloat((float) ((LongColumn) column).getDouble(row))));
            case DOUBLE ->
                new ArrowForm(
                        Kinds.FLOAT,
                        metadata -> FloatingPoint.createFloatingPoint(metadata, Precision.DOUBLE),
                        ArrowForms::addLongs);
            case NUMERIC -> decimal(type);
            case TEXT, VARCHAR, CHAR, ENUM, OTHER -> stored(Kinds.UTF8);
            case JSON, JSONB -> stored(Kinds.UTF8).extendedAs("arrow.json");
            case BYTEA -> stored(Kinds.BINARY);
            case UUID ->
                new ArrowForm(
                                Kinds.FIXED_BINARY,
                                metadata -> FixedSizeBinary.createFixedSizeBinary(metadata, UUID_BYTES),
                                cells(type, UUID_BYTES, ArrowForms::putUuid))
                        .extendedAs("arrow.uuid");
            case DATE ->
                new ArrowForm(
                        Kinds.DATE,
                        metadata -> Date.createDate(metadata, DateUnit.DAY),
                        cells(type, Integer.BYTES, ArrowForms::putDate));
            case TIME ->
                new ArrowForm(
                        Kinds.TIME,
                        metadata -> Time.createTime(metadata, TimeUnit.MICROSECOND, Long.SIZE),
                        cells(type, Long.BYTES, ArrowForms::putTime));
            case TIMESTAMP, TIMESTAMPTZ ->
                new ArrowForm(
                        Kinds.TIMESTAMP,
                        metadata -> Timestamp.createTimestamp(
                                metadata,
                                TimeUnit.MICROSECOND,
                                type.kind() == Kind.TIMESTAMP ? 0 : metadata.createString("UTC")),
                        cells(type, Long.BYTES, ArrowForms::putTimestamp));
            case INTERVAL ->
                new ArrowForm(
                        Kinds.INTERVAL,
                        metadata ->
                                org.apache.arrow.flatbuf.Interval.createInterval(metadata, IntervalUnit.MONTH_DAY_NANO),
                        cells(type, INTERVAL_BYTES, ArrowForms::putInterval));
            case ARRAY -> list(type);
        };
    }

    /** Each value's text form, which every value has. */
    static ArrowForm text(Type type) {
        return new ArrowForm(
                Kinds.UTF8,
                ArrowForms::plain,
                (column, out) -> out.addBytes((BytesColumn) ValueFormat.TEXT.shown(column, type)));
    }

    private static ArrowForm stored(byte kind) {
        return new ArrowForm(kind, ArrowForms::plain, (column, out) -> out.addBytes((BytesColumn) column));
    }

    private static ArrowForm integer(Type type, int width, Cell cell) {
        return new ArrowForm(
                Kinds.INT, metadata -> Int.createInt(metadata, width * Byte.SIZE, true), cells(type, width, cell));
    }

    /** An Arrow decimal has one scale and at most 76 digits, so any other numeric is text. */
    private static ArrowForm decimal(Type type) {
        List<Integer> modifiers = type.modifiers();
        if (modifiers.isEmpty()) {
            return text(type);
        }
        int declaredScale = modifiers.size() > 1 ? modifiers.get(1) : 0;
        int scale = Math.max(0, declaredScale);
        int precision = Math.max(scale, modifiers.get(0) + scale - declaredScale);
        if (precision > DECIMAL256_DIGITS) {
            return text(type);
        }
        int width = precision > DECIMAL128_DIGITS ? 32 : 16;
        return new ArrowForm(
                Kinds.DECIMAL,
                metadata -> Decimal.createDecimal(metadata, precision, scale, width * Byte.SIZE),
                cells(type, width, (column, row, out) -> putDecimal((NumericColumn) column, row, scale, width, out)));
    }

    private static ArrowForm list(Type type) {
        ArrowForm element = of(type.elementType());
        ArrayForm arrays = new ArrayForm(type);
        BiConsumer<Column, ArrowOutput> values = (column, out) -> {
            int[] offsets = new int[column.size() + 1];
            ColumnBuilder elements = ColumnBuilder.of(type.elementType().layout(), column.size());
            for (int row = 0; row < column.size(); row++) {
                offsets[row + 1] = offsets[row];
                if (!column.isNull(row)) {
                    ArrayValue array = arrays.read(column, row);
                    if (array.dimensions().size() > 1) {
                        throw new FreshetException(
                                ErrorCode.OUT_OF_RANGE, "an Arrow list cannot hold an array of several dimensions");
                    }
                    elements.appendRange(array.elements(), 0, array.elements().size());
                    offsets[row + 1] += array.elements().size();
                }
            }
            out.addField(column.nulls(), column.size());
            out.addBuffer(
                    offsets.length * Integer.BYTES,
                    target -> target.asIntBuffer().put(offsets));
            element.values().accept(elements.build(), out);
        };
        return new ArrowForm(Kinds.LIST, ArrowForms::plain, values, null, element);
    }

    /** The table of a type that has no parameters. */
    private static int plain(FlatBufferBuilder metadata) {
        metadata.startTable(0);
        return metadata.endTable();
    }

    private static BiConsumer<Column, ArrowOutput> cells(Type type, int width, Cell cell) {
        return (column, out) -> {
            ByteBuffer values = ByteBuffer.allocate(column.size() * width).order(ByteOrder.LITTLE_ENDIAN);
            for (int row = 0; row < column.size(); row++) {
                try {
                    if (!column.isNull(row)) {
                        cell.put(column, row, values.position(row * width));
                    }
                } catch (ArithmeticException misfit) {
                    throw new FreshetException(
                            ErrorCode.OUT_OF_RANGE,
                            "Arrow has no " + type + " for " + TextForm.of(type).format(column, row),
                            misfit);
                }
            }
            out.addField(column.nulls(), column.size());
            out.addBuffer(values.capacity(), target -> target.put(values.array()));
        };
    }

    private static void addBooleans(Column column, ArrowOutput out) {
        byte[] bits = new byte[(column.size() + 7) / 8];
        for (int row = 0; row < column.size(); row++) {
            bits[row >> 3] |= (byte) ((longAt(column, row) & 1) << (row & 7));
        }
        out.addField(column.nulls(), column.size());
        out.addBuffer(bits.length, target -> target.put(bits));
    }

    private static void addLongs(Column column, ArrowOutput out) {
        out.addLongs(((LongColumn) column).values(), column.nulls(), column.size());
    }

    private static void putDecimal(NumericColumn column, int row, int scale, int width, ByteBuffer out) {
        require(column.isFinite(row));
        if (column.scales()[row] == scale) {
            long digits = column.unscaled()[row];
            for (int at = 0; at < width; at += Long.BYTES) {
                out.putLong(at == 0 ? digits : digits >> (Long.SIZE - 1));
            }
            return;
        }
        BigInteger digits = column.copyDecimal(row).setScale(scale).unscaledValue();
        require(digits.bitLength() < width * Byte.SIZE);
        for (int at = 0; at < width; at += Long.BYTES) {
            out.putLong(digits.shiftRight(at * Byte.SIZE).longValue());
        }
    }

    private static void putUuid(Column column, int row, ByteBuffer out) {
        BytesColumn values = (BytesColumn) column;
        out.put(values.bytes(), values.start(row), UUID_BYTES);
    }

    private static void putDate(Column column, int row, ByteBuffer out) {
        require(DateTimes.isFinite(longAt(column, row)));
        out.putInt(Math.toIntExact(longAt(column, row) + DateTimes.UNIX_EPOCH_DAYS));
    }

    private static void putTime(Column column, int row, ByteBuffer out) {
        require(longAt(column, row) < DateTimes.MICROS_PER_DAY);
        out.putLong(longAt(column, row));
    }

    private static void putTimestamp(Column column, int row, ByteBuffer out) {
        require(DateTimes.isFinite(longAt(column, row)));
        out.putLong(Math.addExact(longAt(column, row), UNIX_EPOCH_MICROS));
    }

    private static void putInterval(Column column, int row, ByteBuffer out) {
        Interval interval = Interval.read(column, row);
        out.putInt(interval.months())
                .putInt(interval.days())
                .putLong(Math.multiplyExact(interval.micros(), NANOS_PER_MICRO));
    }

    private static long longAt(Column column, int row) {
        return ((LongColumn) column).get(row);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new ArithmeticException();
        }
    }
}
