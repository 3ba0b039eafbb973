package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * The common tables of one query. One that is read several times is computed once, unless it is correlated; any other
 * is put where it is read, so that the optimizer sees through it.
 */
final class WithClause {
    private record Shared(int id, Plan value) {}

    private final Deque<Shared> shared = new ArrayDeque<>();
    private Environment environment;

    WithClause(List<Query.CommonTable> tables, Environment around) {
        environment = around;
        for (Query.CommonTable table : tables) {
            environment = environment.with(table.name(), define(table, environment));
        }
    }

    /** What the rest of the query sees. */
    Environment environment() {
        return environment;
    }

    /** The query's rows, with the shared tables that they read. */
    Output around(Output body) {
        Plan plan = body.plan();
        for (Shared table : shared) {
            plan = new Plan.Let(table.id, table.value, plan);
        }
        return body.withPlan(plan);
    }

    private CommonTable define(Query.CommonTable table, Environment home) {
        int reads = home.closure().reads();
        Output output = bind(table, home);
        if (home.closure().reads() != reads) {
            // What it captures depends on how deep the place lies that reads it.
            return (reference, place) -> place.closure().unmentioned(() -> bind(table, home.through(place.closure())));
        }
        if (table.references() < 2) {
            // BETWEEN and its like bind a term more than once, and no two parts of a plan may share an id.
            Deque<Output> unused = new ArrayDeque<>(List.of(output));
            return (reference, place) -> unused.isEmpty() ? bind(table, home) : unused.pop();
        }
        int id = home.context().nextId();
        shared.push(new Shared(id, output.plan()));
        return (reference, place) ->
                output.withPlan(new Plan.Ref(id, output.plan().types()));
    }

    private static Output bind(Query.CommonTable table, Environment environment) {
        return table.recursive()
                ? RecursiveQuery.bind(table, environment)
                : renamed(QueryBinder.bind(table.query(), environment), table);
    }

    static Output renamed(Output output, Query.CommonTable table) {
        List<Field> fields = new ArrayList<>(output.fields());
        Problems.checkColumnNames(
                "WITH query", table.name(), fields.size(), table.columns().size(), table.position());
        for (int index = 0; index < table.columns().size(); index++) {
            fields.set(
                    index,
                    new Field(table.columns().get(index), fields.get(index).type()));
        }
        return new Output(output.plan(), fields, output.positions(), output.order(), Map.of(), output.whenNamed());
    }
}
