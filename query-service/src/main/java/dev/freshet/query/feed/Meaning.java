package dev.freshet.query.feed;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.query.rows.Selection;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.syntax.Query;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What a selection comes to in one catalog.
 *
 * @param changedAt when the name got this meaning
 * @param key the relation's key, if all of it is selected
 * @param inputs the stored relations that it reads
 * @param ids those of the inputs
 * @param whole gives its rows at one time
 * @param changing gives its changes
 */
record Meaning(
        QualifiedName name,
        long changedAt,
        List<String> key,
        List<Lineage> inputs,
        Set<Long> ids,
        PlannedQuery whole,
        Plan changing) {
    static Meaning of(Selection selection, Catalog catalog) {
        Names names = Names.of(catalog);
        Table table = selection.table(names);
        Query query = Statements.parseQuery(selection.sql(names), 0);
        PlannedQuery whole = Planner.planRead(query, names);
        List<String> key = table.key().stream()
                .map(column -> table.stored().get(column).name())
                .toList();
        return new Meaning(
                table.name(),
                catalog.meaningChangedAt(table.name()),
                whole.fields().stream().map(Field::name).toList().containsAll(key) ? key : List.of(),
                whole.relations().stream()
                        .map(id -> Lineage.of(catalog, catalog.get(Relation.class, id)))
                        .toList(),
                Set.copyOf(whole.relations()),
                whole,
                Planner.planChanges(query, names));
    }

    List<Field> columns() {
        return whole.fields();
    }

    List<Relation> relations() {
        return inputs.stream().map(Lineage::relation).toList();
    }

    RowOrder order() {
        List<String> names = columns().stream().map(Field::name).toList();
        return RowOrder.of(
                Field.types(columns()), key.stream().map(names::indexOf).toList());
    }

    boolean holdsIn(Catalog catalog) {
        return catalog.meaningChangedAt(name) == changedAt;
    }

    /** The relations that a feed at this meaning needs, given those that it needed before a catalog. */
    Set<Long> neededWith(Set<Long> before, Catalog catalog) {
        if (catalog.time() < changedAt || holdsIn(catalog)) {
            return ids;
        }
        Set<Long> needed = new HashSet<>(before);
        needed.addAll(ids);
        relationsOf(name, catalog).forEach(needed::add);
        return needed;
    }

    private static Stream<Long> relationsOf(QualifiedName name, Catalog catalog) {
        return Stream.concat(
                catalog.relation(name).map(Relation::id).stream(),
                catalog.alias(name).stream()
                        .flatMap(alias -> alias.target().names().stream())
                        .flatMap(member -> relationsOf(member, catalog)));
    }

    /** Whether its inputs have the types that they have in {@code present}, where an enum may have grown. */
    boolean isTypedAs(Catalog present) {
        return relations().stream()
                .allMatch(then -> present.find(Relation.class, then.id())
                        .map(now -> now.types().equals(then.types()))
                        .orElse(true));
    }

    /** Whether a row's change depends on other rows, as at a boundary that moves. */
    boolean needsState() {
        return Plans.anyMatch(changing, plan -> plan instanceof Plan.Join || plan instanceof Plan.Reduce);
    }

    /** Its rows, computed as they are taken. */
    Iterator<Batch> rows(Map<Long, Contents> contents, long time) {
        BiFunction<Plan, List<Expression.Literal>, Iterator<Batch>> read =
                (plan, values) -> Read.run(plan, contents, values, time, held -> Workers.checkCancelled());
        return read.apply(whole.plan(), whole.arguments(List.of(), read));
    }

    /** Fails if there are errors at a time. */
    void refuse(Run errors, long time) {
        if (!errors.isEmpty()) {
            throw explain(errors, time)
                    .withHint(
                            "A feed cannot start or switch at that time. Once the cause is mended, start one without after.");
        }
    }

    FreshetException explain(Run errors, long time) {
        RowError first = RowError.read(errors.batches().get(0), 0);
        return new FreshetException(
                first.code(),
                "\"" + name + "\" cannot be read at time " + time + ": " + first.causeIn(name.toString()));
    }
}
