package dev.freshet.columns.text;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import org.jspecify.annotations.Nullable;

/**
 * One type's text, as PostgreSQL reads and prints it with {@code TimeZone=UTC}, {@code DateStyle=ISO}, {@code
 * IntervalStyle=postgres}, {@code bytea_output=hex} and {@code extra_float_digits=1}. Parsing what was formatted gives
 * the identical value. A form is immutable: get it once per column, and share it between threads.
 */
public abstract class TextForm {
    final Type type;

    TextForm(Type type) {
        this.type = type;
    }

    public static TextForm of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> new BooleanForm(type);
            case SMALLINT -> new IntegerForm(type, Short.MAX_VALUE);
            case INTEGER -> new IntegerForm(type, Integer.MAX_VALUE);
            case BIGINT -> new IntegerForm(type, Long.MAX_VALUE);
            case REAL -> new FloatForm(type, FloatWidth.SINGLE);
            case DOUBLE -> new FloatForm(type, FloatWidth.DOUBLE);
            case NUMERIC -> new NumericForm(type);
            case TEXT, VARCHAR, CHAR, OTHER -> new StringForm(type);
            case BYTEA -> new ByteaForm(type);
            case UUID -> new UuidForm(type);
            case DATE -> new DateForm(type);
            case TIME -> new TimeForm(type);
            case TIMESTAMP, TIMESTAMPTZ -> new TimestampForm(type);
            case INTERVAL -> new IntervalForm(type);
            case JSON, JSONB -> new DocumentForm(type);
            case ENUM -> new EnumForm(type);
            case ARRAY -> new ArrayForm(type);
        };
    }

    /**
     * Appends the value spelled by the UTF-8 in {@code bytes[from..to)}, with the type's length, precision and scale
     * applied as on assignment: a string that is too long fails, and is not cut.
     *
     * @throws FreshetException of the ROW category, having appended nothing
     */
    public abstract void parse(byte[] bytes, int from, int to, ColumnBuilder out);

    /** Writes the text of a value that is not NULL, without ending the value in {@code out}. */
    public abstract void write(Column column, int row, BytesColumn.Builder out);

    public final void parse(@Nullable String text, ColumnBuilder out) {
        if (text == null) {
            out.appendNull();
        } else {
            byte[] bytes = Utf8.encode(text);
            parse(bytes, 0, bytes.length, out);
        }
    }

    /** A column of one value. */
    public final Column parse(@Nullable String text) {
        ColumnBuilder out = ColumnBuilder.of(type.layout(), 1);
        parse(text, out);
        return out.build();
    }

    /** Appends one value to {@code out}: the text, or NULL for NULL. */
    public final void format(Column column, int row, BytesColumn.Builder out) {
        if (column.isNull(row)) {
            out.appendNull();
        } else {
            write(column, row, out);
            out.endValue();
        }
    }

    /** The text of a value that is not NULL. */
    public final String format(Column column, int row) {
        if (column.isNull(row)) {
            throw new IllegalArgumentException("NULL has no text");
        }
        BytesColumn.Builder out = new BytesColumn.Builder(1);
        format(column, row, out);
        return out.build().copyString(0);
    }

    /** Writes a value that is stored as its text. */
    static void writeStored(Column column, int row, BytesColumn.Builder out) {
        BytesColumn values = (BytesColumn) column;
        out.write(values.bytes(), values.start(row), values.end(row));
    }
}
