package dev.freshet.sql.planner;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.Resolution;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run, with any values of its parameters, for as long as the names that it uses and their
 * indexes stay the same. It is immutable.
 *
 * @param fields the result's columns; in a read, names may repeat
 * @param relations the ids of the relations that it reads, each once
 * @param key the result's natural key, by which a view's collection is sorted. It may be empty, need not be unique, and
 *     does not depend on estimates or indexes.
 * @param names what its names came to, with optimized boundaries
 */
public record PlannedQuery(
        Plan plan,
        List<Field> fields,
        List<Type> parameterTypes,
        List<Long> relations,
        List<Integer> key,
        Resolution names) {
    public PlannedQuery {
        fields = List.copyOf(fields);
        parameterTypes = List.copyOf(parameterTypes);
        relations = List.copyOf(relations);
        key = List.copyOf(key);
    }

    /** A query that reads nothing. */
    public static PlannedQuery constant(Plan plan, List<Field> fields) {
        return new PlannedQuery(
                plan,
                fields,
                List.of(),
                List.of(),
                List.of(),
                new Resolution(List.of(), List.of(), Set.of(), Map.of(), List.of()));
    }

    /** What a view of this query records. */
    public List<View.Binding> bindings() {
        return names.bindings();
    }

    /** The plans that a read runs, in order: those of its boundaries, and then its own. */
    public List<Plan> plans() {
        return Plans.concat(names.boundaries(), List.of(plan));
    }

    /** The statement's parameters and then its boundaries, which is what {@link #plan} takes. */
    public List<Expression.Literal> arguments(
            List<Expression.Literal> parameters, BiFunction<Plan, List<Expression.Literal>, Iterator<Batch>> read) {
        List<Expression.Literal> values = parameters;
        for (Plan boundary : names.boundaries()) {
            values = Plans.concat(
                    values,
                    List.of(Constants.literal(
                            boundary.types().get(0),
                            read.apply(boundary, values).next().column(0))));
        }
        return values;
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
