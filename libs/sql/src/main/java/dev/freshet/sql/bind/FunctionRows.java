package dev.freshet.sql.bind;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds functions in FROM. A last column numbers their rows, and has a name only under WITH ORDINALITY. */
final class FunctionRows {
    private FunctionRows() {}

    static Rows bind(FromItem.Functions item, Environment environment) {
        TermBinder terms = new TermBinder(environment, Scope.EMPTY, Clause.perRow("functions in FROM"));
        Term.Call first = item.calls().get(0);
        List<Field> fields = new ArrayList<>();
        Plan plan;
        if (item.calls().size() == 1 && !TableFunctions.exists(first.name())) {
            Expression value = terms.value(first);
            fields.add(new Field(first.name(), value.type()));
            plan = new Plan.Project(Rows.ONE.plan(), List.of(value, new Expression.Literal(Type.BIGINT, "1")));
        } else {
            List<TableCall> calls = item.calls().stream()
                    .flatMap(FunctionRows::separate)
                    .map(new CallBinder(terms)::table)
                    .toList();
            calls.forEach(call -> fields.addAll(call.columns()));
            plan = new Plan.Expand(Rows.ONE.plan(), calls, true);
        }
        if (item.ordinality()) {
            fields.add(new Field("ordinality", Type.BIGINT));
        }
        SelectList.checkWidth(fields.size(), item.position());
        Scope.Range range = new Scope.Range(
                first.name(), Scope.entries(fields), fields.size() == 1 ? Scope.Shape.SCALAR : Scope.Shape.ROW);
        return new Rows(plan, Scope.of(range), List.of(Sorted.ascending(Projection.lastColumn(plan))), true);
    }

    /** Whether there is one column with no name of its own, which then takes that of an alias. */
    static boolean isNamedAfterFunction(FromItem.Functions item, List<Scope.Entry> columns) {
        return columns.size() == (item.ordinality() ? 2 : 1)
                && columns.get(0).name().equals(item.calls().get(0).name());
    }

    /** {@code unnest(a, b)} is {@code unnest(a)} beside {@code unnest(b)}. */
    private static Stream<Term.Call> separate(Term.Call call) {
        if (!TableFunctions.exists(call.name())) {
            throw Problems.unsupported(call.position(), call.name() + " beside other functions in ROWS FROM");
        }
        return call.name().equals("unnest") && call.arguments().size() > 1
                ? call.arguments().stream()
                        .map(array -> new Term.Call(call.name(), List.of(array), call.modifiers(), call.position()))
                : Stream.of(call);
    }
}
