package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a subsource computes beyond showing upstream columns. It names no upstream id and no present name, so it holds
 * through renames and repairs.
 *
 * @param operands the columns that the SQL reads, with the names and types that they had when it was written
 * @param formulas the SQL of each computed column, by its index in the subsource
 * @param filter the SQL of the condition that rows must meet
 */
public record Selection(
        List<Field> operands,
        Map<Integer, String> formulas,
        @Nullable String filter) {
    public static final Selection PLAIN = new Selection(List.of(), Map.of(), null);

    public Selection {
        operands = List.copyOf(operands);
        formulas = Map.copyOf(formulas);
    }
}
