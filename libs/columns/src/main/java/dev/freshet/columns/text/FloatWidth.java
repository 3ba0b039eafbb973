package dev.freshet.columns.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/** What differs between {@code real} and {@code double precision}. Both are held in doubles. */
enum FloatWidth {
    SINGLE(6, 0x1p24, Float.MIN_NORMAL),
    DOUBLE(15, 0x1p53, Double.MIN_NORMAL);

    private static final BigDecimal HALF = new BigDecimal("0.5");

    private final int plainDigits;
    private final double firstSparse;
    private final double leastNormal;

    FloatWidth(int plainDigits, double firstSparse, double leastNormal) {
        this.plainDigits = plainDigits;
        this.firstSparse = firstSparse;
        this.leastNormal = leastNormal;
    }

    /** The most digits before the point that print without an exponent. */
    int plainDigits() {
        return plainDigits;
    }

    /** The nearest value to a well-formed decimal. */
    double parse(String decimal) {
        return this == SINGLE ? NumberInput.parseFloat(decimal, true) : NumberInput.parseDouble(decimal, true);
    }

    /**
     * The decimal that PostgreSQL prints for a positive finite value: of those with the fewest digits that lie strictly
     * nearer to it than to its neighbours, the nearest.
     */
    BigDecimal shortest(double value) {
        String text = this == SINGLE ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
        BigDecimal schubfach = new BigDecimal(text).stripTrailingZeros();
        // Schubfach differs in two ways. It gives two digits where one would do, which shows among subnormals; and it
        // may give the very midpoint between two values, which can be shortest once they are more than 1 apart.
        if (value >= leastNormal && value < firstSparse) {
            return schubfach;
        }
        return searchFrom(Math.max(1, schubfach.precision() - 1), value);
    }

    private BigDecimal searchFrom(int leastDigits, double value) {
        BigDecimal exact = new BigDecimal(value);
        double previous = this == SINGLE ? Math.nextDown((float) value) : Math.nextDown(value);
        double gapAbove = this == SINGLE ? Math.ulp((float) value) : Math.ulp(value);
        BigDecimal low = exact.add(new BigDecimal(previous)).multiply(HALF);
        BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
        for (int digits = leastDigits; ; digits++) {
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN)) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
                    return candidate.stripTrailingZeros();
                }
            }
        }
    }
}
