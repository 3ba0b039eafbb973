package dev.freshet.sql.planner;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.bind.BoundQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns by which a result is most likely to be looked up: what survives of its groups or its inputs' keys. */
final class NaturalKey {
    private final BoundQuery query;
    private final Map<Integer, List<Integer>> shared = new HashMap<>();

    private NaturalKey(BoundQuery query) {
        this.query = query;
    }

    /** Looks at the plan as it was written, so that the answer is the same whatever order the joins get. */
    static List<Integer> of(BoundQuery query) {
        return new NaturalKey(query).of(query.plan());
    }

    private List<Integer> of(Plan plan) {
        if (plan instanceof Plan.Get get) {
            return query.table(get).key();
        }
        if (plan instanceof Plan.Reduce reduce) {
            return IntStream.range(0, reduce.groupColumns().size()).boxed().toList();
        }
        if (plan instanceof Plan.Join || plan instanceof Plan.Apply) {
            Plan left = plan.inputs().get(0);
            int offset = left.types().size();
            return Stream.concat(
                            of(left).stream(), of(plan.inputs().get(1)).stream().map(column -> column + offset))
                    .toList();
        }
        if (plan instanceof Plan.Project project) {
            List<Integer> sources = project.expressions().stream()
                    .map(Expressions::withoutRelabeling)
                    .map(value -> value instanceof Expression.ColumnRef column ? column.index() : -1)
                    .toList();
            return of(project.input()).stream()
                    .map(sources::indexOf)
                    .filter(column -> column >= 0)
                    .distinct()
                    .toList();
        }
        if (plan instanceof Plan.TopK top
                && top.count() == 1
                && !top.groupColumns().isEmpty()) {
            return top.groupColumns();
        }
        if (plan instanceof Plan.Let let) {
            shared.put(let.id(), of(let.value()));
            return of(let.body());
        }
        if (plan instanceof Plan.Ref ref) {
            return shared.getOrDefault(ref.id(), List.of());
        }
        if (plan instanceof Plan.Union union) {
            List<List<Integer>> keys =
                    union.inputs().stream().map(this::of).distinct().toList();
            return keys.size() == 1 ? keys.get(0) : List.of();
        }
        return plan instanceof Plan.Unary unary ? of(unary.input()) : List.of();
    }
}
