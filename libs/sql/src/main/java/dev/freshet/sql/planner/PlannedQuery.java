package dev.freshet.sql.planner;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run, with any values of its parameters, for as long as the names that it uses and their
 * indexes stay the same. It is immutable.
 *
 * @param fields the result's columns; in a read, names may repeat
 * @param relations the ids of the relations that it reads, each once
 * @param key the result's natural key, by which a view's collection is sorted. It may be empty, need not be unique, and
 *     does not depend on estimates or indexes.
 */
public record PlannedQuery(
        Plan plan, List<Field> fields, List<Type> parameterTypes, List<Long> relations, List<Integer> key) {
    public PlannedQuery {
        fields = List.copyOf(fields);
        parameterTypes = List.copyOf(parameterTypes);
        relations = List.copyOf(relations);
        key = List.copyOf(key);
    }

    /**
     * The parameters' values, from their text forms; null is NULL.
     *
     * @throws FreshetException with {@link ErrorCode#INVALID_PARAMETER} if there are too few or too many, or one is not of
     *     its type
     */
    public List<Expression.Literal> parameters(List<? extends @Nullable String> texts) {
        if (texts.size() != parameterTypes.size()) {
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER,
                    "the query takes " + parameterTypes.size() + " parameters, but the request has " + texts.size());
        }
        List<Expression.Literal> values = new ArrayList<>();
        for (int index = 0; index < texts.size(); index++) {
            try {
                values.add(Constants.parse(parameterTypes.get(index), texts.get(index)));
            } catch (FreshetException failure) {
                throw new FreshetException(
                        ErrorCode.INVALID_PARAMETER, "parameter $" + (index + 1) + ": " + failure.detail(), failure);
            }
        }
        return values;
    }
}
