package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses the order of joins, greedily: of all the parts so far, it joins the two that give the fewest rows. Parts that
 * an equality links go before those that another condition links, and a product with no condition comes last.
 */
final class OrderJoins {
    private enum Link {
        EQUALITY,
        OTHER,
        NONE
    }

    /** Some of a graph's inputs, joined; {@code columns} are the graph's numbers for the plan's columns. */
    private record Part(Plan plan, BitSet inputs, List<Integer> columns, double rows) {}

    /**
     * A condition that is still to be placed.
     *
     * @param sides the inputs that each side reads, if it is an equality
     */
    private record Edge(Expression condition, BitSet inputs, List<BitSet> sides, double share) {}

    private record Pair(Part left, Part right, List<Edge> edges, Link link, double rows) {}

    private final Estimates estimates;

    OrderJoins(Estimates estimates) {
        this.estimates = estimates;
    }

    Plan rewrite(Plan plan) {
        if (!JoinGraph.isJoinTree(plan)) {
            return Plans.mapInputs(plan, this::rewrite);
        }
        JoinGraph graph = new JoinGraph(plan, this::rewrite);
        List<Part> parts = new ArrayList<>();
        for (int input = 0; input < graph.inputs().size(); input++) {
            parts.add(part(graph, input));
        }
        List<Edge> edges = new ArrayList<>();
        graph.conditions().forEach(condition -> edges.add(edge(graph, condition)));
        while (parts.size() > 1) {
            Pair best = bestPair(parts, edges);
            Part joined = join(best);
            parts.removeIf(part -> within(part.inputs, joined.inputs));
            parts.add(0, joined);
            edges.removeIf(edge -> within(edge.inputs, joined.inputs));
        }
        Part whole = parts.get(0);
        return Plans.select(
                whole.plan, graph.outputs().stream().map(whole.columns::indexOf).toList());
    }

    private Part part(JoinGraph graph, int input) {
        Plan plan = graph.inputs().get(input);
        BitSet inputs = new BitSet();
        inputs.set(input);
        int first = graph.firstColumn(input);
        return new Part(plan, inputs, Plans.range(first, first + plan.types().size()), estimates.rows(plan));
    }

    private Edge edge(JoinGraph graph, Expression condition) {
        List<BitSet> sides = Comparison.equality(condition)
                .map(equality -> List.of(graph.inputsOf(equality.left()), graph.inputsOf(equality.right())))
                .orElse(List.of());
        double share = Estimates.share(condition, column -> {
            int input = graph.inputOf(column);
            return estimates.keyValues(graph.inputs().get(input), column - graph.firstColumn(input));
        });
        return new Edge(condition, graph.inputsOf(condition), sides, share);
    }

    private static Pair bestPair(List<Part> parts, List<Edge> edges) {
        List<Pair> pairs = new ArrayList<>();
        for (int left = 0; left < parts.size(); left++) {
            for (int right = left + 1; right < parts.size(); right++) {
                pairs.add(pair(parts.get(left), parts.get(right), edges));
            }
        }
        return Collections.min(pairs, Comparator.comparing(Pair::link).thenComparingDouble(Pair::rows));
    }

    private static Pair pair(Part one, Part other, List<Edge> edges) {
        BitSet both = union(one.inputs, other.inputs);
        List<Edge> placed = new ArrayList<>();
        Link link = Link.NONE;
        double rows = one.rows * other.rows;
        for (Edge edge : edges) {
            if (within(edge.inputs, both)) {
                placed.add(edge);
                rows *= edge.share;
                boolean isKey = separates(edge, one, other) || separates(edge, other, one);
                link = isKey || link == Link.EQUALITY ? Link.EQUALITY : Link.OTHER;
            }
        }
        return new Pair(one, other, placed, link, Math.max(1, rows));
    }

    private static boolean separates(Edge edge, Part one, Part other) {
        return !edge.sides.isEmpty()
                && !edge.sides.get(1).isEmpty()
                && within(edge.sides.get(0), one.inputs)
                && within(edge.sides.get(1), other.inputs);
    }

    private static Part join(Pair pair) {
        List<Integer> columns = new ArrayList<>(pair.left.columns);
        columns.addAll(pair.right.columns);
        Plan plan = Plans.filter(
                new Plan.Join(pair.left.plan, pair.right.plan, List.of(), List.of()),
                pair.edges.stream()
                        .map(edge -> Expressions.remapColumns(edge.condition, columns::indexOf))
                        .toList());
        return new Part(plan, union(pair.left.inputs, pair.right.inputs), columns, pair.rows);
    }

    private static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }

    private static boolean within(BitSet some, BitSet all) {
        for (int input = some.nextSetBit(0); input >= 0; input = some.nextSetBit(input + 1)) {
            if (!all.get(input)) {
                return false;
            }
        }
        return true;
    }
}
