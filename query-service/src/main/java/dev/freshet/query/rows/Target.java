package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The relation that a route's path names. Names are spelled exactly as they are, with no quotes and no folding. */
record Target(Table table) {
    /** Each candidate is a copy of the path, which may be nothing but dots. */
    private static final int MOST_CANDIDATES = 32;

    /**
     * What a path may mean, among the names that a caller may read. It is a name with or without a schema and a dot before
     * it, and either may itself hold dots.
     */
    static List<QualifiedName> candidates(String path, Grants grants) {
        List<QualifiedName> candidates = new ArrayList<>();
        for (int dot = path.indexOf('.');
                dot >= 0 && candidates.size() < MOST_CANDIDATES;
                dot = path.indexOf('.', dot + 1)) {
            candidates.add(new QualifiedName(path.substring(0, dot), path.substring(dot + 1)));
        }
        candidates.add(new QualifiedName(QualifiedName.DEFAULT_SCHEMA, path));
        candidates.removeIf(name -> !grants.covers(name));
        if (candidates.isEmpty()) {
            throw Grants.refusal(path);
        }
        return List.copyOf(candidates);
    }

    static Target find(Names names, Selection selection) {
        for (QualifiedName name : selection.candidates()) {
            Optional<Table> table = names.find(name);
            if (table.isPresent()) {
                return new Target(table.get());
            }
        }
        throw new FreshetException(ErrorCode.NOT_FOUND, "relation \"" + selection.relation() + "\" does not exist")
                .withHint("/v1/relations/freshet.relations/rows lists the relations.");
    }

    boolean has(String column) {
        return table.nameable().stream().anyMatch(field -> field.name().equals(column));
    }

    Field column(String name) {
        Field column = among(table.columns(), name);
        if (column == null) {
            column = among(table.nameable(), name);
        }
        if (column != null) {
            return column;
        }
        throw new FreshetException(ErrorCode.UNKNOWN_NAME, "\"" + table.name() + "\" has no column \"" + name + "\"")
                .withHint(table.columns().stream()
                        .map(Field::name)
                        .collect(Collectors.joining(", ", "Its columns are: ", ".")));
    }

    private static @Nullable Field among(List<Field> columns, String name) {
        for (Field column : columns) {
            if (column.name().equals(name)) {
                return column;
            }
        }
        return null;
    }
}
