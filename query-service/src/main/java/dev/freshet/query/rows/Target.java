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
import java.util.stream.Collectors;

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
        if (candidates.stream().noneMatch(grants::covers)) {
            throw Grants.refusal(path);
        }
        return candidates.stream().filter(grants::covers).toList();
    }

    static Target find(Names names, Selection selection) {
        String path = selection.relation();
        return selection.candidates().stream()
                .flatMap(name -> names.find(name).stream())
                .findFirst()
                .map(Target::new)
                .orElseThrow(() -> new FreshetException(ErrorCode.NOT_FOUND, "relation \"" + path + "\" does not exist")
                        .withHint("/v1/relations/freshet.relations/rows lists the relations."));
    }

    boolean has(String column) {
        return table.nameable().stream().anyMatch(field -> field.name().equals(column));
    }

    Field column(String name) {
        for (Field column : table.nameable()) {
            if (column.name().equals(name)) {
                return column;
            }
        }
        throw new FreshetException(ErrorCode.UNKNOWN_NAME, "\"" + table.name() + "\" has no column \"" + name + "\"")
                .withHint(table.columns().stream()
                        .map(Field::name)
                        .collect(Collectors.joining(", ", "Its columns are: ", ".")));
    }
}
