package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.temporal.Temporal;
import dev.freshet.dataflow.trace.Spine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** A plan's operators, wired up to use the arrangements that its relations already have. */
public final class Circuit {
    private final Parts parts;
    private final Profile profile;
    private final Operator root;

    /** What the circuit is built on, and what is gathered on the way. */
    record Parts(
            Map<Long, List<List<Integer>>> arrangedKeys,
            UnaryOperator<Expression> bind,
            Map<Long, Set<List<Integer>>> sharedArrangements,
            List<Spine> spines,
            List<Temporal> alarms) {}

    private Circuit(
            Plan plan,
            Map<Long, List<List<Integer>>> arrangedKeys,
            UnaryOperator<Expression> bind,
            boolean maintained) {
        parts = new Parts(arrangedKeys, bind, new HashMap<>(), new ArrayList<>(), new ArrayList<>());
        profile = new Profile(plan);
        root = new Builder(parts, maintained, Map.of(), profile).build(Builder.ALL_ROWS);
    }

    /** For a view: one {@link Step.Mode#START} step, and then any number of changes. */
    public static Circuit maintained(Plan plan, Map<Long, List<List<Integer>>> arrangedKeys) {
        return new Circuit(plan, arrangedKeys, UnaryOperator.identity(), true);
    }

    /** For one {@link Step.Mode#READ} step, at {@code time}. */
    public static Circuit oneShot(
            Plan plan, Map<Long, List<List<Integer>>> arrangedKeys, List<Expression.Literal> parameters, long time) {
        return new Circuit(
                plan,
                arrangedKeys,
                expression -> Expressions.atTime(Expressions.bind(expression, parameters), time),
                false);
    }

    /** The relations that a plan reads, each once, ascending. */
    public static Set<Long> relations(Plan plan) {
        Set<Long> relations = new TreeSet<>();
        if (plan instanceof Plan.Get get) {
            relations.add(get.relation());
        }
        plan.inputs().forEach(input -> relations.addAll(relations(input)));
        return relations;
    }

    public Rows open(Step step) {
        return root.open(step);
    }

    public Profile profile() {
        return profile;
    }

    /** By relation, the keys of the arrangements that its joins probe. */
    public Map<Long, Set<List<Integer>>> sharedArrangements() {
        Map<Long, Set<List<Integer>>> copy = new HashMap<>();
        parts.sharedArrangements().forEach((relation, keys) -> copy.put(relation, Set.copyOf(keys)));
        return Map.copyOf(copy);
    }

    /** All the state that its operators keep. */
    public List<Spine> spines() {
        return List.copyOf(parts.spines());
    }

    /** The next time at which it needs a step even if no input changes, or {@link Long#MAX_VALUE}. */
    public long wakeTime() {
        return parts.alarms().stream().mapToLong(Temporal::wakeTime).min().orElse(Long.MAX_VALUE);
    }
}
