package dev.freshet.columns.text;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.List;

/** Arrays, which are stored as the text that PostgreSQL prints; also the way to take one apart or put one together. */
public final class ArrayForm extends TextForm {
    private final TextForm elementForm;
    private final byte delimiter;

    public ArrayForm(Type type) {
        super(type);
        Type element = type.elementType();
        elementForm = TextForm.of(element);
        // The one built-in type whose elements are not separated by commas.
        delimiter = (byte) (element.kind() == Kind.OTHER && "box".equals(element.name()) ? ';' : ',');
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        append(read(bytes, from, to), (BytesColumn.Builder) out);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        writeStored(column, row, out);
    }

    /** A value that is not NULL, with its elements in a column of the element type. */
    public ArrayValue read(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return read(values.bytes(), values.start(row), values.end(row));
    }

    /** Appends one value, whose elements are of the element type. */
    public void append(ArrayValue array, BytesColumn.Builder out) {
        List<ArrayValue.Dimension> dimensions = array.dimensions();
        if (dimensions.isEmpty()) {
            out.writeAscii("{}");
        } else {
            BytesColumn.Builder texts = new BytesColumn.Builder(array.elements().size());
            for (int index = 0; index < array.elements().size(); index++) {
                elementForm.format(array.elements(), index, texts);
            }
            writeBounds(dimensions, out);
            writeList(dimensions, 0, texts.build(), 0, out);
        }
        out.endValue();
    }

    private ArrayValue read(byte[] bytes, int from, int to) {
        ArrayValue literal = new ArrayReader(bytes, from, to, delimiter).read();
        BytesColumn texts = (BytesColumn) literal.elements();
        ColumnBuilder elements = ColumnBuilder.of(type.elementType().layout(), texts.size());
        for (int index = 0; index < texts.size(); index++) {
            if (texts.isNull(index)) {
                elements.appendNull();
            } else {
                elementForm.parse(texts.bytes(), texts.start(index), texts.end(index), elements);
            }
        }
        return new ArrayValue(literal.dimensions(), elements.build());
    }

    private static void writeBounds(List<ArrayValue.Dimension> dimensions, BytesColumn.Builder out) {
        boolean allFromOne = true;
        for (ArrayValue.Dimension dimension : dimensions) {
            allFromOne &= dimension.lowerBound() == 1;
        }
        if (!allFromOne) {
            for (ArrayValue.Dimension dimension : dimensions) {
                out.writeAscii("[" + dimension.lowerBound() + ":" + dimension.upperBound() + "]");
            }
            out.write((byte) '=');
        }
    }

    /** Writes the list that starts at element {@code first}, and returns the element after it. */
    private int writeList(
            List<ArrayValue.Dimension> dimensions, int depth, BytesColumn texts, int first, BytesColumn.Builder out) {
        int next = first;
        for (int index = 0; index < dimensions.get(depth).length(); index++) {
            out.write(index == 0 ? (byte) '{' : delimiter);
            if (depth + 1 < dimensions.size()) {
                next = writeList(dimensions, depth + 1, texts, next, out);
            } else if (texts.isNull(next++)) {
                out.writeAscii("NULL");
            } else {
                writeElement(texts.bytes(), texts.start(next - 1), texts.end(next - 1), out);
            }
        }
        out.write((byte) '}');
        return next;
    }

    private void writeElement(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        if (!needsQuotes(bytes, from, to)) {
            out.write(bytes, from, to);
            return;
        }
        out.write((byte) '"');
        for (int index = from; index < to; index++) {
            if (bytes[index] == '"' || bytes[index] == '\\') {
                out.write((byte) '\\');
            }
            out.write(bytes[index]);
        }
        out.write((byte) '"');
    }

    private boolean needsQuotes(byte[] bytes, int from, int to) {
        for (int index = from; index < to; index++) {
            byte next = bytes[index];
            if (next == '"' || next == '\\' || next == '{' || next == '}' || next == delimiter || Ascii.isSpace(next)) {
                return true;
            }
        }
        return from == to || ArrayReader.isNullWord(bytes, from, to);
    }
}
