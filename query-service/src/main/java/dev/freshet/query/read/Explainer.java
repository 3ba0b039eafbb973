package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Read;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.explain.Explanation;
import dev.freshet.sql.explain.SubsourceExplanation;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers an EXPLAIN. That of a view builds the view's dataflow anew, so any replica can give it. */
record Explainer(Statement.Explain statement, Map<Long, Table> tables, boolean sharesIndexes) {
    private static final List<Field> COLUMNS = List.of(new Field("QUERY PLAN", Type.TEXT));

    static Prepared prepare(Statement.Explain statement, Catalog catalog, Names names, Grants grants) {
        if (statement.query() == null) {
            requireUnlimited(grants, "a materialized view");
        }
        View view = statement.query() != null
                ? null
                : relation(View.class, "materialized view", Objects.requireNonNull(statement.view()), catalog);
        PlannedQuery query = view == null
                ? Planner.planRead(Objects.requireNonNull(statement.query()), names)
                : Planner.planView(view, names);
        if (!query.bindings().stream().map(View.Binding::name).allMatch(grants::covers)) {
            throw new FreshetException(
                    ErrorCode.FORBIDDEN,
                    "this token may not explain the query, whose plan shows members of an alias that it may not read");
        }
        Map<Long, Table> tables = new HashMap<>();
        query.bindings().stream()
                .flatMap(binding -> names.find(binding.name()).stream())
                .filter(table -> query.relations().contains(table.id()))
                .forEach(table -> tables.put(table.id(), table));
        return Prepared.of(
                catalog,
                query,
                new Explainer(statement, tables, view == null || !view.runner().onFlink()));
    }

    /** A subsource's steps follow from the catalog alone, so this is a query of constants. */
    static Prepared prepare(Statement.ExplainSubsource statement, Catalog catalog, Grants grants) {
        requireUnlimited(grants, "a subsource");
        Subsource subsource = relation(Subsource.class, "subsource", statement.subsource(), catalog);
        Plan lines = new Plan.Constant(
                Field.types(COLUMNS),
                SubsourceExplanation.of(catalog, subsource).stream()
                        .map(line -> List.<Expression>of(new Expression.Literal(Type.TEXT, line)))
                        .toList());
        return Prepared.of(catalog, PlannedQuery.constant(lines, COLUMNS), null);
    }

    /** By relation, the key of every order in which it can be had. */
    Map<Long, List<List<Integer>>> arrangedKeys() {
        Map<Long, List<List<Integer>>> keys = new HashMap<>();
        tables.forEach((id, table) -> keys.put(
                id,
                Stream.concat(Stream.of(table.sortKey()), table.indexes().stream())
                        .toList()));
        return keys;
    }

    Answer answer(
            PlannedQuery query,
            Map<Long, Contents> contents,
            List<Expression.Literal> parameters,
            long time,
            Supervisor supervisor,
            List<String> notices) {
        List<String> text = new ArrayList<>();
        if (statement.query() == null) {
            Dataflow view = new Dataflow(
                    query.plan(),
                    RowOrder.of(query.plan().types(), query.key()),
                    sharesIndexes ? arrangedKeys() : Map.of(),
                    supervisor);
            if (statement.analyze()) {
                view.start(contents, time);
            }
            text.addAll(describe(view.profile()));
        } else {
            List<Plan> boundaries = query.names().boundaries();
            List<Expression.Literal> values = statement.analyze()
                    ? query.arguments(parameters, (plan, known) -> Read.run(plan, contents, known, time, supervisor))
                    : Plans.concat(
                            parameters,
                            boundaries.stream()
                                    .map(plan ->
                                            new Expression.Literal(plan.types().get(0), null))
                                    .toList());
            Function<Plan, List<String>> explain = plan -> describe(
                    statement.analyze()
                            ? Read.analyze(plan, contents, values, time, supervisor)
                            : Circuit.oneShot(plan, arrangedKeys(), values, time)
                                    .profile());
            text.addAll(explain.apply(query.plan()));
            for (int index = 0; index < boundaries.size(); index++) {
                text.add("Boundary $" + (parameters.size() + index + 1));
                explain.apply(boundaries.get(index)).forEach(line -> text.add("  " + line));
            }
        }
        BatchBuilder lines = new BatchBuilder(Field.types(COLUMNS), 0);
        for (String line : text) {
            ((BytesColumn.Builder) lines.column(0)).appendString(line);
            lines.endRow(1);
        }
        return new Answer(COLUMNS, List.of(lines.build()).iterator(), time, notices);
    }

    private List<String> describe(Profile profile) {
        return Explanation.of(profile, id -> Objects.requireNonNull(tables.get(id)), statement.analyze());
    }

    private static void requireUnlimited(Grants grants, String what) {
        if (grants.isLimited()) {
            throw new FreshetException(
                    ErrorCode.FORBIDDEN, "only a token that may read everything may explain " + what);
        }
    }

    private static <T extends Relation> T relation(Class<T> kind, String noun, QualifiedName name, Catalog catalog) {
        return catalog.relation(name)
                .filter(kind::isInstance)
                .map(kind::cast)
                .orElseThrow(
                        () -> new FreshetException(ErrorCode.UNKNOWN_NAME, noun + " \"" + name + "\" does not exist"));
    }
}
