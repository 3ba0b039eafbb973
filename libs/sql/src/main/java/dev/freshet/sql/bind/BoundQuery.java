package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;

/**
 * A query's meaning, before it is optimized.
 *
 * @param tables the relations that it names or that its aliases lead to, each once
 * @param clockPosition where in the text it first reads the clock, or 0
 */
public record BoundQuery(
        Plan plan,
        List<Field> fields,
        List<Type> parameterTypes,
        List<Table> tables,
        Resolution names,
        int clockPosition) {
    /** Another plan over the same relations. */
    public BoundQuery withPlan(Plan other) {
        return new BoundQuery(other, fields, parameterTypes, tables, names, clockPosition);
    }

    /** The relation that one of the plan's {@link Plan.Get}s reads. */
    public Table table(Plan.Get get) {
        return tables.stream()
                .filter(table -> table.id() == get.relation())
                .findAny()
                .orElseThrow();
    }
}
