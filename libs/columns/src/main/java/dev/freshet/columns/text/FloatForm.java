package dev.freshet.columns.text;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Floats, printed with the fewest digits that read back as the same value. */
final class FloatForm extends TextForm {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?");
    private static final Pattern NOT_ZERO = Pattern.compile("[1-9]");
    private static final int LEAST_PLAIN_EXPONENT = -4;

    private final FloatWidth width;

    FloatForm(Type type, FloatWidth width) {
        super(type);
        this.width = width;
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        double value = readShort(bytes, from, to);
        if (Double.isNaN(value)) {
            value = read(new Spelling(type, bytes, from, to));
        }
        ((LongColumn.Builder) out).appendDouble(value);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        double value = ((LongColumn) column).getDouble(row);
        if (!Double.isFinite(value)) {
            out.writeAscii(Double.toString(value));
            return;
        }
        if (((LongColumn) column).get(row) < 0) {
            out.write((byte) '-');
        }
        if (value == 0) {
            out.write((byte) '0');
            return;
        }
        BigDecimal decimal = width.shortest(Math.abs(value));
        long digits = decimal.unscaledValue().longValueExact();
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent < LEAST_PLAIN_EXPONENT || exponent >= width.plainDigits()) {
            NumericForm.writeNarrow(digits, decimal.precision() - 1, out);
            out.writeAscii(exponent < 0 ? "e-" : "e+");
            Ascii.writeMagnitude(exponent, 2, out);
        } else if (decimal.scale() < 0) {
            Ascii.writeInteger(digits * Numerics.powerOfTen(-decimal.scale()), out);
        } else {
            NumericForm.writeNarrow(digits, decimal.scale(), out);
        }
    }

    /**
     * Reads a plain decimal so short that its digits and its power of ten are both exact, which makes their quotient
     * correctly rounded. Gives NaN for any other input.
     */
    private double readShort(byte[] bytes, int from, int to) {
        boolean negative = from < to && bytes[from] == '-';
        int start = negative ? from + 1 : from;
        if (to - start > width.plainDigits()) {
            return Double.NaN;
        }
        int point = start;
        while (point < to && bytes[point] != '.') {
            point++;
        }
        int scale = Math.max(0, to - point - 1);
        long whole = Ascii.digits(bytes, start, point);
        long fraction = scale == 0 ? 0 : Ascii.digits(bytes, point + 1, to);
        if (whole < 0 || fraction < 0) {
            return Double.NaN;
        }
        long unit = Numerics.powerOfTen(scale);
        long digits = whole * unit + fraction;
        double magnitude = width == FloatWidth.SINGLE ? (float) digits / (float) unit : (double) digits / (double) unit;
        return negative ? -magnitude : magnitude;
    }

    private double read(Spelling spelling) {
        String text = spelling.folded();
        return switch (text) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> readFinite(text, spelling);
        };
    }

    private double readFinite(String text, Spelling spelling) {
        Matcher parts = DECIMAL.matcher(text);
        if (!parts.matches()) {
            throw spelling.invalid();
        }
        double value = width.parse(text);
        if (Double.isInfinite(value)
                || (value == 0 && NOT_ZERO.matcher(parts.group(1)).find())) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, spelling.quoted() + " is out of range for type " + type);
        }
        return value;
    }
}
