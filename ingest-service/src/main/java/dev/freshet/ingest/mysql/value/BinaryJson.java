package dev.freshet.ingest.mysql.value;

import static dev.freshet.ingest.mysql.value.ValueForm.littleEndian;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;
import tools.jackson.core.io.NumberOutput;

/**
 * Prints MySQL's binary JSON with the digits and strings that the server itself would print. The binlog client's printer
 * has others for doubles, times and bytes.
 */
final class BinaryJson {
    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    /** With more digits before its point, a whole double is printed with an exponent. */
    private static final int PLAIN_DIGITS = 15;

    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final byte[] bytes;
    private final BytesColumn.Builder out = new BytesColumn.Builder(1);

    private BinaryJson(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A column of one value. */
    static BytesColumn toText(byte[] bytes, int from, int to) {
        BinaryJson json = new BinaryJson(bytes);
        if (from == to) {
            // What a lax server stores in a NOT NULL column that was given nothing.
            json.out.writeAscii("null");
        } else {
            json.value(bytes[from], from + 1);
        }
        json.out.endValue();
        return json.out.build();
    }

    private void value(int type, int at) {
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT -> container(true, type == LARGE_OBJECT ? 4 : 2, at);
            case SMALL_ARRAY, LARGE_ARRAY -> container(false, type == LARGE_ARRAY ? 4 : 2, at);
            case LITERAL -> out.writeAscii(bytes[at] == 0 ? "null" : Boolean.toString(bytes[at] == 1));
            case INT16 -> out.writeAscii(Short.toString((short) number(at, 2)));
            case UINT16 -> out.writeAscii(Long.toString(number(at, 2)));
            case INT32 -> out.writeAscii(Integer.toString((int) number(at, 4)));
            case UINT32 -> out.writeAscii(Long.toString(number(at, 4)));
            case INT64 -> out.writeAscii(Long.toString(number(at, 8)));
            case UINT64 -> out.writeAscii(Long.toUnsignedString(number(at, 8)));
            case DOUBLE -> out.writeAscii(digits(Double.longBitsToDouble(number(at, 8))));
            case STRING -> JsonText.writeString(bytes, start(at), end(at), out);
            case OPAQUE -> opaque(bytes[at] & 0xFF, start(at + 1), end(at + 1));
            default -> throw new IllegalArgumentException("binary JSON has no type " + type);
        }
    }

    /** A count and a size, then where each key is, then each value's type with the value or where it is. */
    private void container(boolean object, int width, int base) {
        int count = (int) number(base, width);
        int keys = base + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        out.writeAscii(object ? "{" : "[");
        for (int index = 0; index < count; index++) {
            out.writeAscii(index == 0 ? "" : ", ");
            if (object) {
                int entry = keys + index * (width + 2);
                int key = base + (int) number(entry, width);
                JsonText.writeString(bytes, key, key + (int) number(entry + width, 2), out);
                out.writeAscii(": ");
            }
            int entry = values + index * (width + 1);
            int type = bytes[entry];
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : base + (int) number(entry + 1, width));
        }
        out.writeAscii(object ? "}" : "]");
    }

    /** A value of one of SQL's types. */
    private void opaque(int type, int from, int to) {
        if (type == ColumnType.NEWDECIMAL.getCode()) {
            out.writeAscii(AbstractRowsEventDataDeserializer.asBigDecimal(
                            bytes[from], bytes[from + 1], Arrays.copyOfRange(bytes, from + 2, to))
                    .setScale(bytes[from + 1])
                    .toPlainString());
            return;
        }
        if (type == ColumnType.VAR_STRING.getCode()) {
            JsonText.writeString(bytes, from, to, out);
            return;
        }
        out.writeAscii("\"");
        if (type == ColumnType.DATE.getCode()) {
            Fields.ofDateTime(number(from, 8)).writeDate(out);
        } else if (type == ColumnType.TIME.getCode()) {
            time(Fields.ofTime(number(from, 8)));
        } else if (type == ColumnType.DATETIME.getCode() || type == ColumnType.TIMESTAMP.getCode()) {
            Fields moment = Fields.ofDateTime(number(from, 8));
            moment.writeDate(out);
            out.writeAscii(" ");
            time(moment);
        } else {
            out.writeAscii("base64:type" + type + ":"
                    + BASE64.encodeToString(Arrays.copyOfRange(bytes, from, to)).replace("\n", "\\n"));
        }
        out.writeAscii("\"");
    }

    private void time(Fields time) {
        time.writeTime(out);
        out.writeAscii(".");
        out.writeDigits(time.micros(), 6);
    }

    /** The fewest that read back as the same double. Before version 19, Java's own are not. */
    private static String digits(double value) {
        BigDecimal decimal = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        BigDecimal oneDigit = decimal.round(new MathContext(1));
        if (decimal.precision() == 2 && oneDigit.doubleValue() == value) {
            decimal = oneDigit;
        }
        boolean plainAndWhole = decimal.scale() <= 0 && decimal.precision() - decimal.scale() <= PLAIN_DIGITS;
        return plainAndWhole ? decimal.toPlainString() + ".0" : decimal.toString();
    }

    /** Where the bytes begin that follow a length, which has seven bits to a byte. */
    private int start(int length) {
        int at = length;
        while (bytes[at] < 0) {
            at++;
        }
        return at + 1;
    }

    private int end(int length) {
        int start = start(length);
        int size = 0;
        for (int at = start - 1; at >= length; at--) {
            size = size << 7 | (bytes[at] & 0x7F);
        }
        return start + size;
    }

    private long number(int at, int width) {
        return littleEndian(bytes, at, at + width);
    }
}
