package dev.freshet.columns.text;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The integers, read in base 10, 16, 8 or 2, with underscores allowed between digits. */
final class IntegerForm extends TextForm {
    private static final Pattern INTEGER =
            Pattern.compile("([+-]?)(?:0x([0-9a-f_]++)|0o([0-7_]++)|0b([01_]++)|([0-9][0-9_]*+))(?<!_)");
    private static final int[] RADIXES = {16, 8, 2, 10};

    /** An integer as {@link Long#parseLong(String, int)} takes it. */
    record Digits(String signed, int radix) {
        static @Nullable Digits read(String folded) {
            Matcher parts = INTEGER.matcher(folded);
            if (!parts.matches() || folded.contains("__")) {
                return null;
            }
            int base = 0;
            while (parts.group(base + 2) == null) {
                base++;
            }
            return new Digits(parts.group(1) + parts.group(base + 2).replace("_", ""), RADIXES[base]);
        }
    }

    private final long greatest;

    IntegerForm(Type type, long greatest) {
        super(type);
        this.greatest = greatest;
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        boolean negative = from < to && bytes[from] == '-';
        int start = negative ? from + 1 : from;
        // Nineteen digits never wrap around twice, so an overflow shows as a negative number.
        long magnitude = to - start <= Numerics.LONG_DIGITS + 1 ? Ascii.digits(bytes, start, to) : -1;
        long value;
        if (magnitude >= 0 && magnitude <= greatest) {
            value = negative ? -magnitude : magnitude;
        } else {
            value = read(new Spelling(type, bytes, from, to));
        }
        ((LongColumn.Builder) out).appendLong(value);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        Ascii.writeInteger(((LongColumn) column).get(row), out);
    }

    private long read(Spelling spelling) {
        Digits digits = Digits.read(spelling.folded());
        if (digits == null) {
            throw spelling.invalid();
        }
        long value;
        try {
            value = Long.parseLong(digits.signed(), digits.radix());
        } catch (NumberFormatException overflow) {
            throw outOfRange(spelling);
        }
        if (value > greatest || value < -greatest - 1) {
            throw outOfRange(spelling);
        }
        return value;
    }

    private FreshetException outOfRange(Spelling spelling) {
        return new FreshetException(
                ErrorCode.OUT_OF_RANGE, "value " + spelling.quoted() + " is out of range for type " + type);
    }
}
