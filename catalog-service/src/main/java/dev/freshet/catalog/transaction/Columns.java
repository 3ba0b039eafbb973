package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rule that the columns of every relation obey. */
final class Columns {
    private Columns() {}

    static void requireDistinct(List<Field> columns) {
        Set<String> names = new HashSet<>();
        for (Field column : columns) {
            if (!names.add(column.name())) {
                throw new FreshetException(
                                ErrorCode.INVALID_STATEMENT,
                                "column \"" + column.name() + "\" specified more than once")
                        .withHint("Rename one of them with AS.");
            }
        }
    }
}
