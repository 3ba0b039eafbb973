package dev.freshet.sql.explain;

import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** A circuit's operators, one a line, each above its inputs. */
public final class Explanation {
    private final Labels labels;
    private final boolean analyzed;
    private final List<String> lines = new ArrayList<>();

    private Explanation(Labels labels, boolean analyzed) {
        this.labels = labels;
        this.analyzed = analyzed;
    }

    /** The lines. If the circuit has been run, {@code analyzed} adds the rows, time and memory of each operator. */
    public static List<String> of(Profile root, LongFunction<Table> tables, boolean analyzed) {
        Explanation explanation = new Explanation(new Labels(tables), analyzed);
        explanation.add(root, 0);
        return explanation.lines;
    }

    private void add(Profile operator, int depth) {
        if (operator.arrangement().isPresent()) {
            addShared(operator.plan(), operator.arrangement().orElseThrow(), depth);
            return;
        }
        line(
                depth,
                OperatorText.of(operator.plan(), labels)
                        + operator.method().map(method -> " [" + method + "]").orElse("")
                        + work(operator));
        IdentityHashMap<Plan, Profile> remaining = new IdentityHashMap<>();
        operator.inputs().forEach(input -> remaining.put(input.plan(), input));
        addInputs(operator.plan(), remaining, depth + 1);
        operator.inputs().stream()
                .filter(input -> remaining.containsKey(input.plan()))
                .forEach(input -> add(input, depth + 1));
    }

    /** An operator may do the work of several nodes of the plan, such as a filter and a projection. */
    private void addInputs(Plan plan, IdentityHashMap<Plan, Profile> remaining, int depth) {
        for (Plan input : plan.inputs()) {
            Profile own = remaining.remove(input);
            if (own != null) {
                add(own, depth);
            } else if (!(plan instanceof Plan.Recursive) && (remaining.isEmpty() || leadsTo(input, remaining))) {
                line(depth, OperatorText.of(input, labels));
                addInputs(input, remaining, depth + 1);
            }
        }
    }

    private static boolean leadsTo(Plan plan, IdentityHashMap<Plan, Profile> operators) {
        return plan.inputs().stream().anyMatch(input -> operators.containsKey(input) || leadsTo(input, operators));
    }

    private void addShared(Plan plan, List<Integer> key, int depth) {
        if (plan instanceof Plan.Get get) {
            line(
                    depth,
                    "Look up " + Quoting.name(labels.table(get).name()) + " by its shared index on "
                            + Labels.pick(key, labels.of(get)));
        } else {
            line(depth, OperatorText.of(plan, labels));
            addShared(plan.inputs().get(0), key, depth + 1);
        }
    }

    private String work(Profile operator) {

        return analyzed
                ? String.format(
                        Locale.ROOT,
                        "  (rows=%d%s time=%.3f ms memory=%d kB)",
                        operator.rows(),
                        operator.plan() instanceof Plan.Get ? " chunks=" + operator.batches() : "",
                        operator.nanos() / 1e6,
                        (operator.heldBytes() + 1023) / 1024)
                : "";
    }

    private void line(int depth, String text) {
        lines.add("  ".repeat(depth) + text);
    }
}
