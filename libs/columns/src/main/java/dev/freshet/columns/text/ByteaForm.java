package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** Bytes, read in the hex or the escape format and printed in hex. */
final class ByteaForm extends TextForm {
    ByteaForm(Type type) {
        super(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        boolean hex = to - from >= 2 && bytes[from] == '\\' && bytes[from + 1] == 'x';
        BytesColumn.Builder values = (BytesColumn.Builder) out;
        if (!(hex ? decodeHex(bytes, from + 2, to, values) : decodeEscapes(bytes, from, to, values))) {
            values.discardValue();
            throw new Spelling(type, bytes, from, to).invalid();
        }
        values.endValue();
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        BytesColumn values = (BytesColumn) column;
        out.reserveBytes(2 + 2L * values.length(row));
        out.writeAscii("\\x");
        Ascii.writeHex(values.bytes(), values.start(row), values.end(row), out);
    }

    private static boolean decodeHex(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        int index = from;
        while (index < to) {
            int value = to - index >= 2 ? Ascii.hexPair(bytes, index) : -1;
            if (value >= 0) {
                out.write((byte) value);
                index += 2;
            } else if (bytes[index] == ' ' || bytes[index] == '\n' || bytes[index] == '\t' || bytes[index] == '\r') {
                index++;
            } else {
                return false;
            }
        }
        return true;
    }

    private static boolean decodeEscapes(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        int index = from;
        while (index < to) {
            if (bytes[index] != '\\') {
                out.write(bytes[index++]);
            } else if (to - index >= 2 && bytes[index + 1] == '\\') {
                out.write((byte) '\\');
                index += 2;
            } else {
                int value = to - index >= 4 ? octalTriple(bytes, index + 1) : -1;
                if (value < 0 || value > 0xFF) {
                    return false;
                }
                out.write((byte) value);
                index += 4;
            }
        }
        return true;
    }

    /** Negative unless all three are octal digits. */
    private static int octalTriple(byte[] bytes, int at) {
        return Character.digit(bytes[at] & 0xFF, 8) << 6
                | Character.digit(bytes[at + 1] & 0xFF, 8) << 3
                | Character.digit(bytes[at + 2] & 0xFF, 8);
    }
}
