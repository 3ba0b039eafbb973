package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import java.util.Optional;
import java.util.stream.Collectors;

/** The relation that a route's path names. Names are spelled exactly as they are, with no quotes and no folding. */
record Target(Table table) {
    /** Finds a name, with or without a schema and a dot before it. Either may itself hold dots. */
    static Target find(Names names, String path) {
        Optional<Table> found = Optional.empty();
        for (int dot = path.indexOf('.'); dot >= 0 && found.isEmpty(); dot = path.indexOf('.', dot + 1)) {
            found = names.find(new QualifiedName(path.substring(0, dot), path.substring(dot + 1)));
        }
        return found.or(() -> names.find(new QualifiedName(QualifiedName.DEFAULT_SCHEMA, path)))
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
