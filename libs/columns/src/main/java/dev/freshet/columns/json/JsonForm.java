package dev.freshet.columns.json;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.IsoWriter;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;

/** One type's values as PostgreSQL's {@code to_json} gives them. Immutable. */
public final class JsonForm {
    /** Writes a value that is not NULL. */
    private interface Writer {
        void write(Column column, int row, BytesColumn.Builder out);
    }

    private final Writer writer;

    private JsonForm(Writer writer) {
        this.writer = writer;
    }

    /** A type of kind OTHER gives its text as a string, even where PostgreSQL would give an object. */
    public static JsonForm of(Type type) {
        TextForm text = TextForm.of(type);
        return new JsonForm(
                switch (type.kind()) {
                    case BOOLEAN -> JsonForm::writeBoolean;
                    case SMALLINT, INTEGER, BIGINT, JSON, JSONB -> text::write;
                    case REAL, DOUBLE, NUMERIC -> number(text);
                    case TEXT, VARCHAR, CHAR, ENUM, OTHER -> JsonForm::writeString;
                    case UUID, DATE, TIME, INTERVAL -> quoted(text::write);
                    case TIMESTAMP -> timestamp("");
                    case TIMESTAMPTZ -> timestamp("+00:00");
                    case BYTEA -> bytea(text);
                    case ARRAY -> array(new ArrayForm(type), of(type.elementType()));
                });
    }

    /** Writes a value, or {@code null} for NULL, without ending the value in {@code out}. */
    public void write(Column column, int row, BytesColumn.Builder out) {
        if (column.isNull(row)) {
            out.writeAscii("null");
        } else {
            writer.write(column, row, out);
        }
    }

    private static void writeBoolean(Column column, int row, BytesColumn.Builder out) {
        out.writeAscii(((LongColumn) column).get(row) != 0 ? "true" : "false");
    }

    private static void writeString(Column column, int row, BytesColumn.Builder out) {
        BytesColumn values = (BytesColumn) column;
        JsonText.writeString(values.bytes(), values.start(row), values.end(row), out);
    }

    /** For text that needs no escapes. */
    private static Writer quoted(Writer text) {
        return (column, row, out) -> {
            out.write((byte) '"');
            text.write(column, row, out);
            out.write((byte) '"');
        };
    }

    /** JSON has no NaN and no infinities, so they are strings. */
    private static Writer number(TextForm text) {
        Writer special = quoted(text::write);
        return (column, row, out) -> {
            boolean finite = column instanceof NumericColumn decimals
                    ? decimals.isFinite(row)
                    : Double.isFinite(((LongColumn) column).getDouble(row));
            if (finite) {
                text.write(column, row, out);
            } else {
                special.write(column, row, out);
            }
        };
    }

    private static Writer timestamp(String offset) {
        return quoted((column, row, out) -> IsoWriter.timestamp(((LongColumn) column).get(row), 'T', offset, out));
    }

    private static Writer bytea(TextForm text) {
        return quoted((column, row, out) -> {
            // Escapes the backslash with which the text starts.
            out.write((byte) '\\');
            text.write(column, row, out);
        });
    }

    private static Writer array(ArrayForm arrays, JsonForm elementForm) {
        return (column, row, out) -> {
            ArrayValue array = arrays.read(column, row);
            if (array.dimensions().isEmpty()) {
                out.writeAscii("[]");
            } else {
                elementForm.writeList(array, 0, 0, out);
            }
        };
    }

    /** Writes the list that starts at element {@code first}, and returns the element after it. */
    private int writeList(ArrayValue array, int depth, int first, BytesColumn.Builder out) {
        int next = first;
        for (int index = 0; index < array.dimensions().get(depth).length(); index++) {
            out.write((byte) (index == 0 ? '[' : ','));
            if (depth + 1 < array.dimensions().size()) {
                next = writeList(array, depth + 1, next, out);
            } else {
                write(array.elements(), next++, out);
            }
        }
        out.write((byte) ']');
        return next;
    }
}
