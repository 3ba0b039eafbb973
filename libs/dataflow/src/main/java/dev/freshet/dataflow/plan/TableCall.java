package dev.freshet.dataflow.plan;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Expression;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/** A table function, with arguments that have been cast to the types that it takes. */
public record TableCall(String name, List<Expression> arguments, List<Field> columns) implements Serializable {
    public TableCall {
        arguments = List.copyOf(arguments);
        columns = List.copyOf(columns);
    }

    /** The same function of other arguments, which must have the types of those that they replace. */
    public TableCall mapArguments(UnaryOperator<Expression> change) {
        return new TableCall(name, arguments.stream().map(change).toList(), columns);
    }
}
