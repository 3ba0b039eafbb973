package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** Decimals, which print with as many digits after the point as their scale says. */
final class NumericForm extends TextForm {
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(?:[\\d_]++\\.?[\\d_]*+|\\.[\\d_]++)(?:e[+-]?[\\d_]++)?");
    private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<!\\d)_|_(?!\\d)");

    /** One more digit can follow any number up to this without overflow, or with one that turns it negative. */
    private static final long LAST_EXTENSIBLE = Long.MAX_VALUE / 10;

    private final Numerics limits;

    NumericForm(Type type) {
        super(type);
        limits = new Numerics(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        NumericColumn.Builder values = (NumericColumn.Builder) out;
        if (!parseNarrow(bytes, from, to, values)) {
            parseAny(new Spelling(type, bytes, from, to), values);
        }
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        NumericColumn values = (NumericColumn) column;
        int scale = values.scales()[row];
        switch (scale) {
            case NumericColumn.NAN -> out.writeAscii("NaN");
            case NumericColumn.POSITIVE_INFINITY -> out.writeAscii("Infinity");
            case NumericColumn.NEGATIVE_INFINITY -> out.writeAscii("-Infinity");
            case NumericColumn.WIDE -> out.writeAscii(values.copyDecimal(row).toPlainString());
            default -> writeNarrow(values.unscaled()[row], scale, out);
        }
    }

    /** Writes {@code digits / 10^scale}. */
    static void writeNarrow(long digits, int scale, BytesColumn.Builder out) {
        if (digits < 0) {
            out.write((byte) '-');
        }
        Ascii.writeMagnitude(scale > Numerics.LONG_DIGITS ? 0 : digits / Numerics.powerOfTen(scale), 1, out);
        if (scale > 0) {
            out.write((byte) '.');
            out.writeDigits(digits, scale);
        }
    }

    /** Appends plain digits that fit a long; false, with nothing appended, for any other input. */
    private boolean parseNarrow(byte[] bytes, int from, int to, NumericColumn.Builder out) {
        boolean negative = from < to && bytes[from] == '-';
        int start = negative ? from + 1 : from;
        int point = -1;
        long digits = 0;
        for (int index = start; index < to; index++) {
            byte next = bytes[index];
            if (Ascii.isDigit(next) && digits >= 0 && digits <= LAST_EXTENSIBLE) {
                digits = 10 * digits + (next - '0');
            } else if (next == '.' && point < 0 && index > start) {
                point = index;
            } else {
                return false;
            }
        }
        int scale = point < 0 ? 0 : to - point - 1;
        if (start == to || digits < 0 || scale > NumericColumn.MAX_NARROW_SCALE) {
            return false;
        }
        limits.appendNarrow(negative ? -digits : digits, scale, out);
        return true;
    }

    private void parseAny(Spelling spelling, NumericColumn.Builder out) {
        String text = spelling.folded();
        switch (text) {
            case "nan" -> limits.appendSpecial(NumericColumn.NAN, out);
            case "infinity", "+infinity", "inf", "+inf" -> limits.appendSpecial(NumericColumn.POSITIVE_INFINITY, out);
            case "-infinity", "-inf" -> limits.appendSpecial(NumericColumn.NEGATIVE_INFINITY, out);
            default -> limits.appendDecimal(readFinite(text, spelling), out);
        }
    }

    private static BigDecimal readFinite(String text, Spelling spelling) {
        if (DECIMAL.matcher(text).matches() && !STRAY_UNDERSCORE.matcher(text).find()) {
            return Numerics.parseDecimal(text.replace("_", ""));
        }
        IntegerForm.Digits digits = IntegerForm.Digits.read(text);
        if (digits == null) {
            throw spelling.invalid();
        }
        if (digits.signed().length() > Numerics.MAX_WHOLE_DIGITS) {
            throw spelling.outOfRange("numeric");
        }
        return new BigDecimal(new BigInteger(digits.signed(), digits.radix()));
    }
}
