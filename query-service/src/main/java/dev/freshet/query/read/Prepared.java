package dev.freshet.query.read;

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
import dev.freshet.sql.planner.PlannedQuery;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's plan in one catalog, and all that its reads would otherwise work out again.
 *
 * @param inputs the stored relations that it names
 * @param namesChangedAt when the last of them got its present meaning
 * @param lookup whether it only seeks, by equality, so that it is likely to touch few rows
 */
record Prepared(
        Catalog catalog,
        PlannedQuery query,
        List<Lineage> inputs,
        Map<Long, Set<List<Integer>>> seekKeys,
        List<Source> sources,
        long namesChangedAt,
        boolean lookup,
        @Nullable Explainer explainer) {
    static Prepared of(Catalog catalog, PlannedQuery query, @Nullable Explainer explainer) {
        List<Relation> relations = query.relations().stream()
                .filter(id -> !SystemRelations.isSystem(id))
                .map(id -> catalog.get(Relation.class, id))
                .toList();
        List<Plan.Get> gets = gets(query.plan()).toList();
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
                seekKeys,
                relations.stream()
                        .flatMap(relation -> catalog.sourcesBehind(relation).stream())
                        .distinct()
                        .toList(),
                relations.stream()
                        .mapToLong(relation -> catalog.changedAt(relation.id()))
                        .max()
                        .orElse(0),
                lookup,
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
        return explainer == null
                ? new Answer(
                        query.fields(), Read.run(query.plan(), contents, parameters, time, supervisor), time, notices)
                : explainer.answer(query, contents, parameters, time, supervisor, notices);
    }

    private static Stream<Plan.Get> gets(Plan plan) {
        return plan instanceof Plan.Get get
                ? Stream.of(get)
                : plan.inputs().stream().flatMap(Prepared::gets);
    }
}
