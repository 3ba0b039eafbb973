package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares queries with PostgreSQL through one history of some relations, as reads and as maintained views. */
final class Comparison {
    private record Question(Script.Entry query, List<String> parameters) {}

    /** The relations at one time, and what PostgreSQL answered then. */
    private record State(String place, Map<Long, Run> rows, Map<Question, Answer> answers) {}

    private final Names names;
    private final List<Table> tables;
    private final List<State> history = new ArrayList<>();
    private final Map<Script.Entry, List<String>> parameterTypes = new HashMap<>();

    /** Records PostgreSQL's answers. The relations start empty, and each of {@code changes} happens at one time. */
    Comparison(Names names, List<Script.Entry> changes, List<Script.Entry> queries) {
        this.names = names;
        this.tables =
                names.all().stream().map(name -> names.find(name).orElseThrow()).toList();
        try (Postgres postgres = new Postgres(tables)) {
            for (Script.Entry query : queries) {
                parameterTypes.put(query, query.hasParameters() ? postgres.parameterTypes(query.sql()) : List.of());
            }
            for (Script.Entry change : changes) {
                postgres.execute(change.sql());
                Map<Question, Answer> answers = new HashMap<>();
                for (Script.Entry query : queries) {
                    for (List<String> parameters : query.parameterSets()) {
                        answers.put(new Question(query, parameters), postgres.answer(query.sql(), parameters));
                    }
                }
                history.add(new State(change.place(), postgres.rows(), answers));
            }
        }
    }

    void assertReadsAgree(Script.Entry query) {
        PlannedQuery planned = Planner.planRead(Statements.parseQuery(query.sql(), 0), names);
        assertThat(planned.parameterTypes()).map(Type::toString).isEqualTo(parameterTypes.get(query));
        if (!query.seeks().isEmpty()) {
            assertThat(seeks(planned.plan())).containsExactlyInAnyOrderElementsOf(query.seeks());
        }
        Engine engine = new Engine(tables);
        for (State state : history) {
            engine.advanceTo(state.rows);
            for (List<String> parameters : query.parameterSets()) {
                Answer expected = state.answers.get(new Question(query, parameters));
                String what = "a read with " + parameters + " after " + state.place;
                engine.read(planned, parameters).assertSameAs(expected, query.isOrdered(), what);
            }
        }
    }

    /** Starts a view on every state, and keeps each current to the end. */
    void assertViewsAgree(Script.Entry query, boolean shareArrangements) {
        PlannedQuery planned = Engine.planView(query.sql(), names);
        Engine engine = new Engine(tables);
        List<Engine.View> views = new ArrayList<>(List.of(engine.new View(planned, shareArrangements)));
        for (State state : history) {
            engine.advanceTo(state.rows);
            views.forEach(Engine.View::step);
            views.add(engine.new View(planned, shareArrangements));
            Answer expected = state.answers.get(new Question(query, List.of()));
            for (int start = 0; start < views.size(); start++) {
                String what = "a view started on " + start + " changes, after " + state.place;
                views.get(start).answer().assertSameAs(expected, false, what);
            }
        }
    }

    private Stream<String> seeks(Plan plan) {
        if (plan instanceof Plan.Get get && get.seek() != null) {
            Table table = tables.stream()
                    .filter(each -> each.id() == get.relation())
                    .findAny()
                    .orElseThrow();
            return Stream.of(get.seek().boundColumns().stream()
                    .map(column -> table.columns().get(column).name())
                    .collect(Collectors.joining(", ", table.name().name() + "(", ")")));
        }
        return plan.inputs().stream().flatMap(this::seeks);
    }
}
