package dev.freshet.sql.planner;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.bind.BoundQuery;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns by which a result is most likely to be looked up: what survives of its groups or its inputs' keys. */
final class NaturalKey {
    private NaturalKey() {}

    /** Looks at the plan as it was written, so that the answer is the same whatever order the joins get. */
    static List<Integer> of(BoundQuery query) {
        return of(query.plan(), query);
    }

    private static List<Integer> of(Plan plan, BoundQuery query) {
        if (plan instanceof Plan.Get get) {
            return query.table(get).key();
        }
        if (plan instanceof Plan.Reduce reduce) {
            return IntStream.range(0, reduce.groupColumns().size()).boxed().toList();
        }
        if (plan instanceof Plan.Join join) {
            int offset = join.left().types().size();
            return Stream.concat(
                            of(join.left(), query).stream(),
                            of(join.right(), query).stream().map(column -> column + offset))
                    .toList();
        }
        if (plan instanceof Plan.Project project) {
            List<Integer> sources = project.expressions().stream()
                    .map(Expressions::withoutRelabeling)
                    .map(value -> value instanceof Expression.ColumnRef column ? column.index() : -1)
                    .toList();
            return of(project.input(), query).stream()
                    .map(sources::indexOf)
                    .filter(column -> column >= 0)
                    .toList();
        }
        return plan instanceof Plan.Unary unary ? of(unary.input(), query) : List.of();
    }
}
