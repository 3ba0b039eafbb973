package dev.freshet.sql.bind;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds a VALUES list. A hidden last column numbers its rows. */
final class ValuesBinder {
    private ValuesBinder() {}

    static Output bind(Query.Values values, Environment environment) {
        TermBinder terms = new TermBinder(environment, Scope.EMPTY, Clause.perRow("VALUES"));
        List<Term> first = values.rows().get(0);
        SelectList.checkWidth(first.size(), first.get(0).position());
        List<List<Operand>> operands = new ArrayList<>();
        for (List<Term> row : values.rows()) {
            if (row.size() != first.size()) {
                throw Problems.invalid(row.get(0).position(), "VALUES lists must all be the same length");
            }
            operands.add(terms.operands(row));
        }
        List<Integer> positions = first.stream().map(Term::position).toList();
        List<Field> fields = new ArrayList<>();
        for (int column : Projection.firstColumns(first.size())) {
            List<Optional<Type>> types =
                    operands.stream().map(row -> row.get(column).type()).toList();
            fields.add(new Field(
                    "column" + (column + 1), SetOperations.commonType("VALUES", types, positions.get(column))));
        }
        List<List<Expression>> rows = new ArrayList<>();
        for (List<Operand> row : operands) {
            List<Expression> typed = new ArrayList<>();
            for (Operand operand : row) {
                typed.add(Typing.cast(operand, fields.get(typed.size()).type()));
            }
            typed.add(Formulas.integer(rows.size()));
            rows.add(typed);
        }
        return new Output(plan(rows), fields, positions, List.of(SortKey.ascending(fields.size())), Map.of(), Map.of());
    }

    /** A row that depends on other rows is a projection of its own. */
    private static Plan plan(List<List<Expression>> rows) {
        List<List<Expression>> fixed = new ArrayList<>();
        List<Plan> parts = new ArrayList<>();
        for (List<Expression> row : rows) {
            if (row.stream().allMatch(Formulas::isFixed)) {
                fixed.add(row);
            } else {
                parts.add(new Plan.Project(Rows.ONE.plan(), row));
            }
        }
        if (!fixed.isEmpty()) {
            parts.add(new Plan.Constant(
                    fixed.get(0).stream().map(Expression::type).toList(), fixed));
        }
        return parts.size() == 1 ? parts.get(0) : new Plan.Union(parts);
    }
}
