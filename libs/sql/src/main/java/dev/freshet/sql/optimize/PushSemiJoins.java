package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Moves a semi or anti join down to the one input of other joins that it tests, if that has no more rows than they give. */
final class PushSemiJoins {
    private final Estimates estimates;

    PushSemiJoins(Estimates estimates) {
        this.estimates = estimates;
    }

    Plan rewrite(Plan root) {
        estimates.learnSharedParts(root);
        return Plans.rewrite(
                root,
                plan -> plan instanceof Plan.Join join && isMovable(join)
                        ? sink(join, estimates.rows(join.left())).orElse(plan)
                        : plan);
    }

    private static boolean isMovable(Plan.Join join) {
        return !join.kind().showsRight()
                && !Hazards.mayFail(join.condition())
                && Expressions.conjuncts(join.condition()).stream()
                        .anyMatch(condition -> Comparison.match(condition).isPresent());
    }

    private Optional<Plan> sink(Plan.Join test, double mostRows) {
        Plan rows = test.left();
        int width = Plans.width(rows);
        BitSet read = Expressions.columns(test.condition()).get(0, width);
        if (rows instanceof Plan.Filter filter && filter.input() instanceof Plan.Join) {
            return sink(over(test, filter.input(), 0), mostRows).map(filter::withInput);
        }
        if (!(rows instanceof Plan.Join join) || join.kind() == JoinKind.FULL) {
            return estimates.rows(rows) <= mostRows * Estimates.SLACK ? Optional.of(test) : Optional.empty();
        }
        int split = Plans.width(join.left());
        if (read.isEmpty()) {
            return Optional.empty();
        } else if (read.length() <= split) {
            return sink(over(test, join.left(), 0), mostRows).map(left -> join.withInputs(List.of(left, join.right())));
        } else if (join.kind() == JoinKind.INNER && read.nextSetBit(0) >= split) {
            return sink(over(test, join.right(), split), mostRows)
                    .map(right -> join.withInputs(List.of(join.left(), right)));
        }
        return Optional.empty();
    }

    /** The same test of a part of its left side, whose columns start at {@code first}. */
    private static Plan.Join over(Plan.Join test, Plan part, int first) {
        int width = Plans.width(test.left());
        int dropped = width - Plans.width(part);
        return new Plan.Join(
                part,
                test.right(),
                test.kind(),
                Expressions.remapColumns(test.condition(), column -> column - (column < width ? first : dropped)));
    }
}
