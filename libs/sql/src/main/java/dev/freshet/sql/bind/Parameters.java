package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement's parameters. Each takes the type that the place of its first use wants. */
final class Parameters {
    private final boolean allowed;
    private final Map<Integer, Type> types = new HashMap<>();
    private Term.@Nullable Placeholder highest;

    Parameters(boolean allowed) {
        this.allowed = allowed;
    }

    Operand use(Term.Placeholder parameter) {
        if (!allowed) {
            throw Problems.invalid(parameter.position(), "a materialized view cannot have parameters")
                    .withHint("Put the column in the view, and filter by it when you read.");
        }
        if (highest == null || parameter.number() > highest.number()) {
            highest = parameter;
        }
        Type known = types.get(parameter.number());
        return known == null ? Operand.untyped(type -> settle(parameter, type)) : Operand.of(settle(parameter, known));
    }

    private Expression settle(Term.Placeholder parameter, Type type) {
        Type earlier = types.putIfAbsent(parameter.number(), type);
        if (earlier != null && !earlier.equals(type)) {
            throw Problems.at(
                            parameter.position(),
                            ErrorCode.TYPE_MISMATCH,
                            "inconsistent types deduced for parameter $" + parameter.number() + ": " + earlier + " and "
                                    + type)
                    .withHint("Cast it to the type that you mean.");
        }
        return new Expression.Parameter(parameter.number() - 1, type);
    }

    List<Type> types() {
        List<Type> all = new ArrayList<>();
        for (int number = 1; highest != null && number <= highest.number(); number++) {
            Type type = types.get(number);
            if (type == null) {
                throw Problems.invalid(highest.position(), "could not determine data type of parameter $" + number)
                        .withHint("Number the parameters from $1, with no gaps.");
            }
            all.add(type);
        }
        return all;
    }
}
