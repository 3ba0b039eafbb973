package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * Chooses the order of joins, greedily: of all the parts so far, it joins the two that give the fewest rows. Parts that
 * an equality links go before those that another condition links, and a product with no condition comes last.
 */
final class OrderJoins {
    private enum Link {
        /** An equality with a key's column, which cannot multiply the rows of both sides, however the relations grow. */
        KEY,
        EQUALITY,
        /** An equality that can fail, and is best tested once the others have dropped what they will. */
        RISKY_EQUALITY,
        OTHER,
        NONE
    }

    /** Some of a graph's inputs, joined; {@code columns} are the graph's numbers for the plan's columns. */
    private record Part(Plan plan, BitSet inputs, List<Integer> columns, double rows) {}

    /**
     * A condition that is still to be placed.
     *
     * @param sides the inputs that each side reads, if it is an equality
     * @param link what it is to two parts that each have one of its sides
     */
    private record Edge(
            Expression condition, BitSet inputs, List<BitSet> sides, double share, Link link, boolean mayFail) {}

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
            edges.removeAll(best.edges);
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
        List<BitSet> sides = Comparison.match(condition)
                .map(equality -> List.of(graph.inputsOf(equality.left()), graph.inputsOf(equality.right())))
                .orElse(List.of());
        IntToDoubleFunction keyValues = column -> {
            int input = graph.inputOf(column);
            return estimates.keyValues(graph.inputs().get(input), column - graph.firstColumn(input));
        };
        boolean readsKey =
                Expressions.columns(condition).stream().anyMatch(column -> keyValues.applyAsDouble(column) > 0);
        Link link =
                Hazards.mayFailOnOrdinaryValues(condition) ? Link.RISKY_EQUALITY : readsKey ? Link.KEY : Link.EQUALITY;
        return new Edge(
                condition,
                graph.inputsOf(condition),
                sides,
                Estimates.share(condition, keyValues),
                link,
                Hazards.mayFail(condition));
    }

    private static Pair bestPair(List<Part> parts, List<Edge> edges) {
        List<Pair> pairs = new ArrayList<>();
        for (int left = 0; left < parts.size(); left++) {
            for (int right = left + 1; right < parts.size(); right++) {
                pairs.add(pair(parts.get(left), parts.get(right), edges, parts.size() == 2));
            }
        }
        return Collections.min(pairs, Comparator.comparing(Pair::link).thenComparingDouble(Pair::rows));
    }

    /** A condition that can fail waits for the last join, unless it is needed as a key. */
    private static Pair pair(Part one, Part other, List<Edge> edges, boolean last) {
        BitSet both = StrengthenJoins.union(one.inputs, other.inputs);
        List<Edge> ready =
                edges.stream().filter(edge -> within(edge.inputs, both)).toList();
        Link link = ready.stream()
                .map(edge -> link(edge, one, other))
                .min(Comparator.naturalOrder())
                .orElse(Link.NONE);
        // Every equality that will be one of the join's keys.
        Link weakestKey = link == Link.RISKY_EQUALITY ? link : Link.EQUALITY;
        List<Edge> placed = ready.stream()
                .filter(edge -> last || !edge.mayFail || link(edge, one, other).compareTo(weakestKey) <= 0)
                .toList();
        double rows = one.rows * other.rows;
        for (Edge edge : placed) {
            rows *= edge.share;
        }
        return new Pair(one, other, placed, link, Math.max(1, rows));
    }

    private static Link link(Edge edge, Part one, Part other) {
        if (separates(edge, one, other) || separates(edge, other, one)) {
            return edge.link;
        }
        return edge.inputs.intersects(one.inputs) && edge.inputs.intersects(other.inputs) ? Link.OTHER : Link.NONE;
    }

    private static boolean separates(Edge edge, Part one, Part other) {
        return !edge.sides.isEmpty()
                && !edge.sides.get(0).isEmpty()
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
        return new Part(plan, StrengthenJoins.union(pair.left.inputs, pair.right.inputs), columns, pair.rows);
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
