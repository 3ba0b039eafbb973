package dev.freshet.sql.bind;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a statement's names came to.
 *
 * @param written the names in its text, each once
 * @param bindings the meaning of those, and of every member that they lead to
 * @param required the relations that a read needs even if it takes no row of them
 * @param guarantees for each relation that is one of an alias's several members, conditions that all its rows meet
 * @param boundaries plans of one value each. They give a read its last parameters, and each may use those before it
 */
public record Resolution(
        List<QualifiedName> written,
        List<View.Binding> bindings,
        Set<Long> required,
        Map<Long, List<Expression>> guarantees,
        List<Plan> boundaries) {}
