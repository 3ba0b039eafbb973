package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.plan.AggregateFunction;

/** Covariance, correlation and the line of least squares, of a dependent double and then an independent one. */
final class Regression extends Moments {
    private static final int Y = 0;
    private static final int X = 1;

    Regression() {
        super(Type.DOUBLE, 2);
    }

    @Override
    void appendOfValues(AggregateFunction function, int group, ColumnBuilder out) {
        long count = count(group);
        double xx = deviations(group, X, X);
        double yy = deviations(group, Y, Y);
        double xy = deviations(group, X, Y);
        boolean undefined = switch (function) {
            case COVAR_SAMP -> count == 1;
            case CORR -> xx == 0 || yy == 0;
            case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> xx == 0;
            default -> false;
        };
        if (undefined) {
            out.appendNull();
            return;
        }
        double result = switch (function) {
            case COVAR_POP -> xy / count;
            case COVAR_SAMP -> xy / (count - 1);
            case CORR -> xy / Math.sqrt(xx * yy);
            case REGR_AVGX -> sum(group, X) / count;
            case REGR_AVGY -> sum(group, Y) / count;
            case REGR_SXX -> xx;
            case REGR_SYY -> yy;
            case REGR_SXY -> xy;
            case REGR_SLOPE -> xy / xx;
            case REGR_INTERCEPT -> (sum(group, Y) - sum(group, X) * xy / xx) / count;
            case REGR_R2 -> yy == 0 ? 1 : xy * xy / (xx * yy);
            default -> throw new IllegalArgumentException("a regression cannot give " + function);
        };
        ((LongColumn.Builder) out).appendDouble(result);
    }

    private double sum(int group, int column) {
        return ((FloatSum) sums[column]).sum(group);
    }
}
