package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One SQL type's values as plugins see them. Infinite dates and timestamps, and the time 24:00, are the {@code MIN} and
 * {@code MAX} of their classes.
 */
final class Values {
    private static final int NANOS_PER_MICRO = 1000;
    private static final int MAX_DIMENSIONS = 6;

    private final Type type;
    private final TextForm form;
    private final Class<?> javaType;
    private final @Nullable Values elements;

    Values(Type type) {
        this.type = type;
        this.form = TextForm.of(type);
        this.elements = type.kind() == Kind.ARRAY ? new Values(type.elementType()) : null;
        this.javaType = switch (type.kind()) {
            case BOOLEAN -> Boolean.class;
            case SMALLINT -> Short.class;
            case INTEGER -> Integer.class;
            case BIGINT -> Long.class;
            case REAL -> Float.class;
            case DOUBLE -> Double.class;
            case NUMERIC -> BigDecimal.class;
            case BYTEA -> byte[].class;
            case UUID -> UUID.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case TIMESTAMP -> LocalDateTime.class;
            case TIMESTAMPTZ -> Instant.class;
            case ARRAY -> List.class;
            case TEXT, VARCHAR, CHAR, INTERVAL, JSON, JSONB, ENUM, OTHER -> String.class;
        };
    }

    Type type() {
        return type;
    }

    Class<?> javaType() {
        return javaType;
    }

    @Nullable
    String text(Column column, int row) {
        return column.isNull(row) ? null : form.format(column, row);
    }

    @Nullable
    Object read(Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        long word = column instanceof LongColumn words ? words.get(row) : 0;
        return switch (type.kind()) {
            case BOOLEAN -> word != 0;
            case SMALLINT -> (short) word;
            case INTEGER -> (int) word;
            case BIGINT -> word;
            case REAL -> (float) Double.longBitsToDouble(word);
            case DOUBLE -> Double.longBitsToDouble(word);
            case NUMERIC -> decimal((NumericColumn) column, row);
            case BYTEA -> copyBytes((BytesColumn) column, row);
            case UUID -> uuid(ByteBuffer.wrap(copyBytes((BytesColumn) column, row)));
            case DATE ->
                DateTimes.isFinite(word) ? DateTimes.toLocalDate(word) : word < 0 ? LocalDate.MIN : LocalDate.MAX;
            case TIME -> time(word);
            case TIMESTAMP ->
                DateTimes.isFinite(word) ? dateTime(word) : word < 0 ? LocalDateTime.MIN : LocalDateTime.MAX;
            case TIMESTAMPTZ ->
                DateTimes.isFinite(word)
                        ? dateTime(word).toInstant(ZoneOffset.UTC)
                        : word < 0 ? Instant.MIN : Instant.MAX;
            case ARRAY -> list(((ArrayForm) form).read(column, row), 0, 0);
            case TEXT, VARCHAR, CHAR, INTERVAL, JSON, JSONB, ENUM, OTHER -> form.format(column, row);
        };
    }

    /** Appends a value given as text, or fails with an error of the ROW category. */
    void parse(@Nullable String text, ColumnBuilder out) {
        form.parse(text, out);
    }

    /** Appends a value as an assignment would, or fails with an error of the ROW category. */
    void write(@Nullable Object value, ColumnBuilder out) {
        if (value == null) {
            out.appendNull();
        } else if (!javaType.isInstance(value) && !(Number.class.isAssignableFrom(javaType) && isWhole(value))) {
            throw new FreshetException(
                    ErrorCode.INVALID_VALUE,
                    "expected " + javaType.getSimpleName() + ", not "
                            + value.getClass().getSimpleName());
        } else if (value instanceof byte[] bytes) {
            ((BytesColumn.Builder) out).appendBytes(bytes, 0, bytes.length);
        } else if (value instanceof List<?> list) {
            ((ArrayForm) form).append(array(list), (BytesColumn.Builder) out);
        } else if (value instanceof Temporal moment) {
            ((LongColumn.Builder) out).appendLong(encode(moment));
        } else {
            form.parse(value.toString(), out);
        }
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }

    private BigDecimal decimal(NumericColumn column, int row) {
        if (!column.isFinite(row)) {
            throw new IllegalArgumentException(
                    "a BigDecimal cannot hold " + form.format(column, row) + ": read the column as text");
        }
        return column.copyDecimal(row);
    }

    private static byte[] copyBytes(BytesColumn column, int row) {
        return Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
    }

    private static UUID uuid(ByteBuffer bytes) {
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    private static LocalTime time(long micros) {
        return micros == DateTimes.MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * NANOS_PER_MICRO);
    }

    private static LocalDateTime dateTime(long timestamp) {
        return DateTimes.toLocalDate(DateTimes.dateOf(timestamp)).atTime(time(DateTimes.timeOf(timestamp)));
    }

    private long encode(Temporal moment) {
        if (moment.equals(LocalDate.MAX) || moment.equals(LocalDateTime.MAX) || moment.equals(Instant.MAX)) {
            return DateTimes.INFINITY;
        } else if (moment.equals(LocalDate.MIN) || moment.equals(LocalDateTime.MIN) || moment.equals(Instant.MIN)) {
            return DateTimes.NEGATIVE_INFINITY;
        } else if (moment instanceof LocalDate date) {
            return DateTimes.fromLocalDate(date);
        } else if (moment instanceof LocalTime time) {
            return DateTimes.round(micros(time.toNanoOfDay()), DateTimes.precision(type));
        }
        Instant instant = moment instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) moment;
        long secondsPerDay = DateTimes.MICROS_PER_DAY / DateTimes.MICROS_PER_SECOND;
        long timestamp = DateTimes.timestamp(
                Math.floorDiv(instant.getEpochSecond(), secondsPerDay) - DateTimes.UNIX_EPOCH_DAYS,
                Math.floorMod(instant.getEpochSecond(), secondsPerDay) * DateTimes.MICROS_PER_SECOND
                        + micros(instant.getNano()));
        return DateTimes.checkTimestamp(DateTimes.round(timestamp, DateTimes.precision(type)));
    }

    private static long micros(long nanos) {
        return (nanos + NANOS_PER_MICRO / 2) / NANOS_PER_MICRO;
    }

    /** The {@code index}th list among all those of a dimension. */
    private List<@Nullable Object> list(ArrayValue array, int dimension, int index) {
        int length = array.dimensions().isEmpty()
                ? 0
                : array.dimensions().get(dimension).length();
        List<@Nullable Object> list = new ArrayList<>(length);
        for (int item = index * length; item < (index + 1) * length; item++) {
            list.add(
                    dimension + 1 < array.dimensions().size()
                            ? list(array, dimension + 1, item)
                            : Objects.requireNonNull(elements).read(array.elements(), item));
        }
        return list;
    }

    private ArrayValue array(List<?> list) {
        List<ArrayValue.Dimension> dimensions = new ArrayList<>();
        List<@Nullable Object> level = new ArrayList<>(List.of(list));
        while (!level.isEmpty() && level.get(0) instanceof List<?> first) {
            if (dimensions.size() == MAX_DIMENSIONS) {
                throw new FreshetException(
                        ErrorCode.INVALID_VALUE, "an array has at most " + MAX_DIMENSIONS + " dimensions");
            }
            dimensions.add(new ArrayValue.Dimension(1, first.size()));
            List<@Nullable Object> below = new ArrayList<>();
            for (Object item : level) {
                if (!(item instanceof List<?> inner) || inner.size() != first.size()) {
                    throw new FreshetException(ErrorCode.INVALID_VALUE, "the lists of one dimension differ in length");
                }
                below.addAll(inner);
            }
            level = below;
        }
        ColumnBuilder flat = ColumnBuilder.of(type.elementType().layout(), level.size());
        for (Object item : level) {
            Objects.requireNonNull(elements).write(item, flat);
        }
        return new ArrayValue(level.isEmpty() ? List.of() : dimensions, flat.build());
    }
}
