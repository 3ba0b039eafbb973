package dev.freshet.ingest.mysql.binlog;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;

/** The columns of a {@link TableMap}, as far as they say where one cell ends and the next begins. */
public final class RowShape {
    private static final int ENUM = 247;
    private static final int SET = 248;
    private static final int STRING = 254;
    private static final int DIGITS_PER_GROUP = 9;

    private final int[] types;

    /** A cell's bytes or, if negative, those of the length before it. */
    private final int[] sizes;

    /** Fails if a column has a type whose cells we cannot step over. */
    public RowShape(TableMap map) throws IOException {
        ByteArrayInputStream in = map.columns();
        types = new int[in.readPackedInteger()];
        sizes = new int[types.length];
        for (int place = 0; place < types.length; place++) {
            types[place] = in.read();
        }
        // The length of the details.
        in.readPackedInteger();
        for (int place = 0; place < types.length; place++) {
            sizes[place] = readSize(place, in);
        }
    }

    public int width() {
        return types.length;
    }

    /** Whether a place has cells of a type that {@code information_schema} names. */
    public boolean holds(int place, String dataType) {
        int type = types[place];
        return switch (dataType) {
            case "tinyint" -> type == 1;
            case "smallint" -> type == 2;
            case "mediumint" -> type == 9;
            case "int" -> type == 3;
            case "bigint" -> type == 8;
            case "float" -> type == 4;
            case "double" -> type == 5;
            case "decimal" -> type == 246;
            case "bit" -> type == 16;
            case "year" -> type == 13;
            case "date" -> type == 10;
            case "timestamp" -> type == 17;
            case "datetime" -> type == 18;
            case "time" -> type == 19;
            case "enum" -> type == ENUM;
            case "set" -> type == SET;
            default -> sizes[place] < 0;
        };
    }

    int size(int place) {
        return sizes[place];
    }

    private int readSize(int place, ByteArrayInputStream details) throws IOException {
        return switch (types[place]) {
            case 1, 13 -> 1;
            case 2 -> 2;
            case 9, 10, 11, 14 -> 3;
            case 3, 7 -> 4;
            case 8, 12 -> 8;
            case 4, 5 -> details.read();
            case 16 -> Integer.signum(details.read()) + details.read();
            // Times, whose fractions take a byte for two digits.
            case 17 -> 4 + (details.read() + 1) / 2;
            case 18 -> 5 + (details.read() + 1) / 2;
            case 19 -> 3 + (details.read() + 1) / 2;
            case 246 -> decimalSize(details.read(), details.read());
            case 15, 141, 253 -> prefixFor(details.readInteger(2));
            case 140, 242, 245, 252, 255 -> -details.read();
            case STRING -> readStringSize(place, details);
            default -> throw new IOException("column " + (place + 1) + " has the unknown binlog type " + types[place]);
        };
    }

    /** Enums and sets pass for strings. Two bits of the true type are lent to a long string's length. */
    private int readStringSize(int place, ByteArrayInputStream details) throws IOException {
        int type = details.read();
        int length = details.read() | (~type & 0x30) << 4;
        types[place] = type | 0x30;
        return types[place] == STRING ? prefixFor(length) : length;
    }

    private static int prefixFor(int longest) {
        return longest > 255 ? -2 : -1;
    }

    private static int decimalSize(int precision, int scale) {
        return digitBytes(precision - scale) + digitBytes(scale);
    }

    private static int digitBytes(int digits) {
        return digits / DIGITS_PER_GROUP * Integer.BYTES + (digits % DIGITS_PER_GROUP + 1) / 2;
    }
}
