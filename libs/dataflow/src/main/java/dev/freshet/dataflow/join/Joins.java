package dev.freshet.dataflow.join;

import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.Optional;

/** Chooses how a join is run. */
public final class Joins {
    private Joins() {}

    public static Operator compile(Plan.Join join, Wiring wiring) {
        Optional<Operator> threshold = wiring.maintained() ? Threshold.compile(join, wiring) : Optional.empty();
        if (threshold.isPresent()) {
            return threshold.get();
        }
        // A read keeps no intermediate result in any case, and follows the plan's order.
        Optional<Operator> delta = wiring.maintained() ? DeltaJoin.compile(join, wiring) : Optional.empty();
        wiring.note(delta.isPresent() ? "delta" : "linear");
        return delta.orElseGet(() -> linear(join, wiring));
    }

    /** Whether a view runs it as a comparison with one moving value. */
    public static boolean isThreshold(Plan.Join join) {
        return Threshold.columns(join).isPresent();
    }

    private static Operator linear(Plan.Join join, Wiring wiring) {
        JoinKind kind = join.kind();
        JoinCondition condition = JoinCondition.of(join, wiring);
        JoinSide left = side(role(join, condition, true), wiring);
        JoinSide.Role ofRight = role(join, condition, false);
        JoinSide right =
                wiring.maintained() && !kind.showsRight() && condition.onPairs().isEmpty()
                        ? new PassingSide(wiring.compile(join.right()), ofRight)
                        : side(ofRight, wiring);
        Pairing pairing = new Pairing(left, right, condition);
        if (kind == JoinKind.INNER) {
            return new InnerJoin(pairing);
        }
        return wiring.maintained() ? new OuterView(kind, pairing, wiring) : new OuterRead(kind, pairing);
    }

    private static JoinSide.Role role(Plan.Join join, JoinCondition condition, boolean left) {
        Band band = join.leftKeys().isEmpty()
                ? Band.of(condition.onPairs(), join.left().types().size(), left).orElse(null)
                : null;
        return new JoinSide.Role(
                left ? join.left() : join.right(),
                new Keys(join, left, left ? condition.onLeft() : condition.onRight()),
                join.kind() == JoinKind.FULL || (left && join.kind() != JoinKind.INNER),
                band);
    }

    private static JoinSide side(JoinSide.Role role, Wiring wiring) {
        return StoredIndex.of(Chain.of(role.plan()), role.sought(), role.band(), wiring)
                .<JoinSide>map(index -> new SharedSide(index.share(role.plan(), wiring), role, index))
                .orElseGet(() -> new PrivateSide(role, wiring));
    }
}
