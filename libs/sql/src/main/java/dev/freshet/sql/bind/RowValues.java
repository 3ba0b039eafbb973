package dev.freshet.sql.bind;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows as arguments. No type holds a row, so one may stand only where it becomes JSON or is counted. */
record RowValues(TermBinder terms) {
    private static final Pattern TAKES_ROWS =
            Pattern.compile("count|row_to_json|to_jsonb?|jsonb?_(agg|object_agg|build_object|build_array)");

    /** Values of these kinds are equal when their JSON is not, or the other way round. */
    private static final Set<Kind> UNLIKE_THEIR_JSON =
            EnumSet.of(Kind.INTERVAL, Kind.CHAR, Kind.JSON, Kind.JSONB, Kind.OTHER);

    /** A row's fields, and whether there is a row at all. */
    private record Fields(List<Scope.Entry> entries, Expression present) {}

    List<Operand> arguments(Term.Call call) {
        boolean takesRows = TAKES_ROWS.matcher(call.name()).matches();
        List<Operand> operands = new ArrayList<>();
        for (Term argument : call.arguments()) {
            Optional<Fields> row = takesRows ? fields(argument) : Optional.empty();
            operands.add(
                    row.isEmpty()
                            ? terms.operand(argument)
                            : Operand.of(Formulas.onlyIf(row.get().present, value(row.get().entries, call))));
        }
        return operands;
    }

    private Optional<Fields> fields(Term term) {
        if (!(term instanceof Term.Row row)) {
            return new NameLookup(terms).wholeRow(term).map(range -> new Fields(range.columns(), range.present()));
        }
        List<Scope.Entry> entries = new ArrayList<>();
        for (Term field : row.fields()) {
            entries.add(new Scope.Entry("f" + (entries.size() + 1), terms.value(field)));
        }
        return Optional.of(new Fields(entries, Expression.TRUE));
    }

    private static Expression value(List<Scope.Entry> fields, Term.Call call) {
        if (!call.name().equals("count")) {
            return call.name().contains("jsonb") ? jsonb(fields) : json(fields);
        }
        if (!call.modifiers().distinct()) {
            return Expression.TRUE;
        }
        for (Scope.Entry field : fields) {
            Type type = field.value().type();
            if (UNLIKE_THEIR_JSON.contains((type.kind() == Kind.ARRAY ? type.elementType() : type).kind())) {
                throw Problems.unsupported(
                        call.position(), "count(DISTINCT) of rows with a field of type " + Types.name(type));
            }
        }
        return Typing.call(
                "jsonb_build_array",
                fields.stream().map(field -> Operand.of(field.value())).toList());
    }

    private static Expression jsonb(List<Scope.Entry> fields) {
        return Typing.call(
                "jsonb_build_object",
                fields.stream()
                        .flatMap(field -> Stream.of(text(field.name()), Operand.of(field.value())))
                        .toList());
    }

    /** Unlike json_build_object, a row is written with no spaces. */
    private static Expression json(List<Scope.Entry> fields) {
        List<Operand> parts = new ArrayList<>(List.of(text("{")));
        for (Scope.Entry field : fields) {
            parts.addAll(List.of(
                    text(parts.size() == 1 ? "" : ","),
                    jsonText(text(field.name())),
                    text(":"),
                    jsonText(Operand.of(field.value()))));
        }
        parts.add(text("}"));
        return Typing.cast(Operand.of(Typing.call("concat", parts)), Type.JSON);
    }

    private static Operand jsonText(Operand value) {
        Expression json = Typing.cast(Operand.of(Typing.call("to_json", List.of(value))), Type.TEXT);
        return Operand.of(Typing.coalesce(List.of(Operand.of(json), text("null"))));
    }

    private static Operand text(String value) {
        return Operand.of(new Expression.Literal(Type.TEXT, value));
    }
}
