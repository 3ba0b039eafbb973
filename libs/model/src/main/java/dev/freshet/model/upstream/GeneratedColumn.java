package dev.freshet.model.upstream;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values the upstream does not stream, so that they must be computed from those that it does.
 *
 * @param place its index among all the table's columns
 * @param expression the upstream's SQL for it; null if not all the table's members have the same
 * @param operands the columns that the expression reads, under the names that it uses
 * @param version what changes with the expression's meaning, and not with a rename
 */
public record GeneratedColumn(
        UpstreamColumn column,
        int place,
        @Nullable String expression,
        List<UpstreamColumn> operands,
        List<Difference> differences,
        String version) {
    /** A way in which the upstream treats this expression's text otherwise than Freshet does. */
    public enum Difference {
        /** Different strings may be equal. */
        EQUALITY,
        /** Strings are not in the order of their code points. */
        ORDER,
        /** Case and classes of characters are not Unicode's plain ones. */
        LETTERS,
        /** Text is not UTF-8. */
        ENCODING
    }

    public GeneratedColumn {
        operands = List.copyOf(operands);
        differences = List.copyOf(differences);
    }
}
