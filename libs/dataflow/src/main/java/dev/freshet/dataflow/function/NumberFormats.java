package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.NUMERIC;
import static dev.freshet.dataflow.function.Slots.REAL;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.value.Numerics;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** {@code to_char} of numbers, and {@code to_number}. */
final class NumberFormats {
    private static final List<String> NUMERALS = List.of("M CM D CD C XC L XL X IX V IV I".split(" ", -1));
    private static final List<Integer> NUMERAL_VALUES = List.of(1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1);
    private static final int ROMAN_WIDTH = 15;
    private static final int REAL_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private NumberFormats() {}

    static void define(Library library) {
        for (Slot.Exact slot : List.of(INTEGER, BIGINT, NUMERIC, REAL, DOUBLE)) {
            library.define("to_char", "Writes a number by a template, such as FM999,990.00.")
                    .boundForm(List.of(slot, TEXT), TEXT, types -> {
                        Remembered<NumberTemplate> template = template();
                        return Kernels.toText(row -> write(row, slot.type().kind(), template.at(row)));
                    });
        }
        library.define("to_number", "Reads a number by a template.").boundForm(List.of(TEXT, TEXT), NUMERIC, types -> {
            Remembered<NumberTemplate> template = template();
            return Kernels.toNumeric((row, out) -> {
                if (row.length(1) == 0) {
                    out.appendNull();
                } else {
                    out.appendDecimal(
                            Numerics.checkLimits(new NumberReader(template.at(row), row.copyString(0)).read()));
                }
            });
        });
    }

    private static Remembered<NumberTemplate> template() {
        return new Remembered<>(1, row -> NumberTemplate.parse(row.copyString(1)));
    }

    private static String write(Row row, Kind kind, NumberTemplate template) {
        boolean isFloat = kind == Kind.REAL || kind == Kind.DOUBLE;
        double outline = isFloat
                ? row.getDouble(0)
                : kind == Kind.NUMERIC ? NumericFunctions.outline(row, 0) : (double) row.getLong(0);
        boolean negative = Math.copySign(1, outline) < 0 && !Double.isNaN(outline);
        if (!Double.isFinite(outline)) {
            return special(template, negative, Double.isNaN(outline) ? "NaN" : "Infinity");
        }
        BigDecimal value = isFloat
                ? new BigDecimal(outline)
                : kind == Kind.NUMERIC ? row.copyDecimal(0) : BigDecimal.valueOf(row.getLong(0));
        RoundingMode mode = isFloat ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
        if (template.isRoman()) {
            return roman(template, value.setScale(0, mode));
        } else if (template.has("EEEE")) {
            return (negative ? "-" : " ")
                    + scientific(
                            value.abs(),
                            template.fraction(),
                            kind == Kind.INTEGER ? RoundingMode.HALF_EVEN : mode,
                            isFloat || kind == Kind.INTEGER);
        }
        BigDecimal size = value.abs().movePointRight(template.shift());
        int fraction = template.fraction();
        if (isFloat) {
            int reliable = (kind == Kind.REAL ? REAL_DIGITS : DOUBLE_DIGITS)
                    - size.setScale(0, mode).precision();
            fraction = Math.max(0, Math.min(fraction, reliable));
        }
        size = size.setScale(fraction, mode);
        return new NumberWriter(template, negative && (isFloat || size.signum() != 0), size.toPlainString(), fraction)
                .write();
    }

    private static String special(NumberTemplate template, boolean negative, String name) {
        if (template.isRoman()) {
            return roman(template, BigDecimal.ZERO);
        } else if (template.has("EEEE")) {
            return " " + "#".repeat(template.whole()) + "." + "#".repeat(template.fraction() + 4);
        }
        return new NumberWriter(template, negative, name, template.fraction()).write();
    }

    /** Only a float's exponent is chosen after rounding, so a numeric may come out as 10.0e+00. */
    private static String scientific(BigDecimal size, int fraction, RoundingMode mode, boolean asFloat) {
        BigDecimal value = asFloat ? size.round(new MathContext(fraction + 1, mode)) : size;
        int exponent = value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
        return value.scaleByPowerOfTen(-exponent).setScale(fraction, mode).toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String roman(NumberTemplate template, BigDecimal value) {
        boolean fits = value.signum() > 0 && value.compareTo(BigDecimal.valueOf(4000)) < 0;
        StringBuilder numeral = new StringBuilder(fits ? "" : "#".repeat(ROMAN_WIDTH));
        int rest = fits ? value.intValue() : 0;
        for (int index = 0; index < NUMERALS.size(); index++) {
            numeral.append(NUMERALS.get(index).repeat(rest / NUMERAL_VALUES.get(index)));
            rest %= NUMERAL_VALUES.get(index);
        }
        String padded = " ".repeat(template.has("FM") ? 0 : ROMAN_WIDTH - numeral.length()) + numeral;
        return template.items().stream()
                .map(item -> item.equals("RN")
                        ? padded
                        : item.equals("rn")
                                ? padded.toLowerCase(Locale.ROOT)
                                : item.startsWith("\"") ? item.substring(1) : "")
                .collect(Collectors.joining());
    }
}
