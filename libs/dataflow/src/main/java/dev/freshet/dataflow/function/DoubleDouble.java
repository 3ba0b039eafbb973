package dev.freshet.dataflow.function;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A number as the sum of two doubles, which has about 100 good bits.
 *
 * <p>Java's elementary functions are often one bit off, and {@link Math}'s may differ between machines, so that a
 * retraction would miss its row. Computed in these and then rounded, they are the nearest double everywhere, which is
 * also what PostgreSQL's C library nearly always gives.
 */
record DoubleDouble(double high, double low) {
    static final DoubleDouble ONE = of(1);
    static final DoubleDouble HALF_PI = new DoubleDouble(Math.PI / 2, 6.123233995736766e-17);
    private static final DoubleDouble LN_2 = new DoubleDouble(0.6931471805599453, 2.3190468138462996e-17);
    private static final int TERMS = 22;
    private static final List<DoubleDouble> INVERSES = IntStream.rangeClosed(0, TERMS + 1)
            .mapToObj(index -> ONE.over(of(Math.max(1, index))))
            .toList();

    static DoubleDouble of(double value) {
        return new DoubleDouble(value, 0);
    }

    /** Of a positive, finite value. */
    static DoubleDouble ln(double value) {
        int twos = value > 0.5 && value < 2 ? 0 : Math.getExponent(value);
        double rest = Math.scalb(value, -twos);
        double estimate = StrictMath.log(rest);
        DoubleDouble correction = of(-estimate).exp().times(of(rest)).minus(ONE);
        return LN_2.times(of(twos)).plus(of(estimate)).plus(correction);
    }

    /** The angle of a point other than the origin. */
    static DoubleDouble angle(DoubleDouble y, DoubleDouble x) {
        DoubleDouble estimate = of(StrictMath.atan2(y.high, x.high));
        DoubleDouble sine = estimate.sin(0);
        DoubleDouble cosine = estimate.sin(1);
        double correction = y.times(cosine).minus(x.times(sine)).high / (x.high * cosine.high + y.high * sine.high);
        return Math.abs(correction) < Math.abs(estimate.high) * 1e-15 ? estimate.plus(of(correction)) : estimate;
    }

    DoubleDouble plus(DoubleDouble other) {
        DoubleDouble highs = sum(high, other.high);
        return sum(highs.high, highs.low + low + other.low);
    }

    DoubleDouble minus(DoubleDouble other) {
        return plus(new DoubleDouble(-other.high, -other.low));
    }

    DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return sum(product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
    }

    DoubleDouble over(DoubleDouble other) {
        double quotient = high / other.high;
        return sum(quotient, minus(other.times(of(quotient))).high / other.high);
    }

    DoubleDouble sqrt() {
        double root = Math.sqrt(high);
        return root == 0 ? this : sum(root, minus(of(root).times(of(root))).high / (2 * root));
    }

    DoubleDouble exp() {
        int twos = (int) Math.rint(high / LN_2.high);
        DoubleDouble rest = minus(LN_2.times(of(twos)));
        DoubleDouble series = ONE;
        for (int index = TERMS; index > 0; index--) {
            series = ONE.plus(series.times(rest).times(INVERSES.get(index)));
        }
        return new DoubleDouble(Math.scalb(series.high, twos), Math.scalb(series.low, twos));
    }

    /** The sine, so many right angles further on: one more makes it the cosine. For angles up to about a million. */
    DoubleDouble sin(int rightAngles) {
        int turns = (int) Math.rint(high / HALF_PI.high);
        DoubleDouble rest =
                minus(of(HALF_PI.high).times(of(turns))).minus(of(HALF_PI.low).times(of(turns)));
        int quadrant = (turns + rightAngles) & 3;
        boolean cosine = quadrant % 2 == 1;
        DoubleDouble square = rest.times(rest);
        DoubleDouble series = ONE;
        for (int index = cosine ? TERMS : TERMS + 1; index > 1; index -= 2) {
            series = ONE.minus(series.times(square).times(INVERSES.get(index)).times(INVERSES.get(index - 1)));
        }
        return series.times(cosine ? ONE : rest).times(of(quadrant < 2 ? 1 : -1));
    }

    private static DoubleDouble sum(double left, double right) {
        double sum = left + right;
        double taken = sum - left;
        return new DoubleDouble(sum, (left - (sum - taken)) + (right - taken));
    }
}
