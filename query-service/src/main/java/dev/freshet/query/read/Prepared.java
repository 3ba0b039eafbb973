package dev.freshet.query.read;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Source;
import dev.freshet.query.system.SystemRelations;
import dev.freshet.service.health.Lineage;
import dev.freshet.service.meters.Series;
import dev.freshet.sql.planner.PlannedQuery;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's plan in one catalog, and all that its reads would otherwise work out again.
 *
 * @param inputs the stored relations that it reads
 * @param namesChangedAt when the last of its names got its present meaning
 * @param lookup whether it only seeks, by equality, so that it is likely to touch few rows
 */
record Prepared(
        Catalog catalog,
        PlannedQuery query,
        List<Lineage> inputs,
        List<Long> inputIds,
        Map<Long, Set<List<Integer>>> seekKeys,
        List<Source> sources,
        long namesChangedAt,
        boolean lookup,
        List<Series> timers,
        @Nullable Explainer explainer) {
    static Prepared of(Catalog catalog, PlannedQuery query, @Nullable Explainer explainer) {
        List<Relation> relations = query.relations().stream()
                .filter(id -> !SystemRelations.isSystem(id))
                .map(id -> catalog.get(Relation.class, id))
                .toList();
        List<Plan.Get> gets = query.plans().stream().flatMap(Prepared::gets).toList();
        Map<Long, Set<List<Integer>>> seekKeys = new HashMap<>();
        boolean lookup = gets.size() == 1;
        for (Plan.Get get : gets) {
            Seek seek = get.seek();
            if (seek != null) {
                seekKeys.computeIfAbsent(get.relation(), id -> new HashSet<>()).add(seek.key());
            }
            lookup &= seek != null && !seek.equal().isEmpty();
        }
        if (explainer != null) {
            explainer.arrangedKeys().forEach((id, keys) -> seekKeys.put(id, Set.copyOf(keys)));
        }
        return new Prepared(
                catalog,
                query,
                relations.stream()
                        .map(relation -> Lineage.of(catalog, relation))
                        .toList(),
                relations.stream().map(Relation::id).toList(),
                seekKeys,
                relations.stream()
                        .flatMap(relation -> catalog.sourcesBehind(relation).stream())
                        .distinct()
                        .toList(),
                query.names().written().stream()
                        .mapToLong(catalog::meaningChangedAt)
                        .max()
                        .orElse(0),
                lookup,
                RelationMeters.timers(query),
                explainer);
    }

    boolean readsRows() {
        return explainer == null || explainer.statement().analyze();
    }

    Answer answer(
            Map<Long, Contents> contents,
            List<Expression.Literal> parameters,
            long time,
            Supervisor supervisor,
            List<String> notices) {
        if (explainer != null) {
            return explainer.answer(query, contents, parameters, time, supervisor, notices);
        }
        BiFunction<Plan, List<Expression.Literal>, Iterator<Batch>> read =
                (plan, values) -> Read.run(plan, contents, values, time, supervisor);
        return new Answer(query.fields(), read.apply(query.plan(), query.arguments(parameters, read)), time, notices);
    }

    private static Stream<Plan.Get> gets(Plan plan) {
        return plan instanceof Plan.Get get
                ? Stream.of(get)
                : plan.inputs().stream().flatMap(Prepared::gets);
    }
}
