package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** 32 hexadecimal digits, in braces or not, with a hyphen allowed after any four. */
final class UuidForm extends TextForm {
    private static final int BYTES = 16;
    private static final int[] GROUP_BYTES = {4, 2, 2, 2, 6};

    UuidForm(Type type) {
        super(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        boolean braced = to - from >= 2 && bytes[from] == '{' && bytes[to - 1] == '}';
        BytesColumn.Builder values = (BytesColumn.Builder) out;
        if (!decode(bytes, braced ? from + 1 : from, braced ? to - 1 : to, values)) {
            values.discardValue();
            throw new Spelling(type, bytes, from, to).invalid();
        }
        values.endValue();
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        BytesColumn values = (BytesColumn) column;
        int start = values.start(row);
        for (int length : GROUP_BYTES) {
            if (start > values.start(row)) {
                out.write((byte) '-');
            }
            Ascii.writeHex(values.bytes(), start, start + length, out);
            start += length;
        }
    }

    private static boolean decode(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        int index = from;
        for (int count = 0; count < BYTES; count++) {
            if (count > 0 && count % 2 == 0 && index < to && bytes[index] == '-') {
                index++;
            }
            int value = to - index >= 2 ? Ascii.hexPair(bytes, index) : -1;
            if (value < 0) {
                return false;
            }
            out.write((byte) value);
            index += 2;
        }
        return index == to;
    }
}
