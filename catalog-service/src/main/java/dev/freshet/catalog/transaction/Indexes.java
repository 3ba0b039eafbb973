package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.render.TargetText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** {@code CREATE INDEX}. */
final class Indexes {
    private static final int LONGEST_STEM = 50;

    private Indexes() {}

    static void create(Draft draft, Command.CreateIndex command) {
        String schema = command.relation().schema();
        if (schema.equals(QualifiedName.SYSTEM_SCHEMA)) {
            throw Draft.reserved();
        }
        draft.catalog().alias(command.relation()).ifPresent(alias -> {
            throw new FreshetException(
                            ErrorCode.INVALID_STATEMENT, ObjectNames.of(alias) + " has no rows of its own to index")
                    .withHint("Index its members, whose indexes its reads use. It stands for "
                            + TargetText.render(alias.target()) + ".");
        });
        Relation relation = draft.catalog()
                .relation(command.relation())
                .orElseThrow(() -> new FreshetException(
                        ErrorCode.UNKNOWN_NAME, "relation \"" + command.relation() + "\" does not exist"));
        QualifiedName name =
                command.name() == null ? freeName(draft, command) : new QualifiedName(schema, command.name());
        if (draft.claim(ObjectName.of(ObjectKind.INDEX, name), command.ifTaken())) {
            define(draft, name, relation, command.columns());
        }
    }

    /** Adds an index, in place of any other of its name. */
    static void define(Draft draft, QualifiedName name, Relation relation, List<String> columns) {
        List<Integer> key = columns.stream()
                .distinct()
                .map(column -> position(relation, column))
                .toList();
        LongFunction<Index> index = id -> new Index(id, name, relation.id(), key);
        Optional<CatalogObject> old = draft.holder(name);
        if (old.filter(same -> same.equals(index.apply(same.id()))).isEmpty()) {
            old.ifPresent(other -> draft.remove(Set.of(other.id())));
            draft.add(index);
        }
    }

    static List<String> columnNames(Index index, Relation relation) {
        return index.key().stream()
                .map(column -> relation.columns().get(column).name())
                .toList();
    }

    /** As in PostgreSQL: {@code orders_region_day_idx}, with a number after it if that is taken. */
    private static QualifiedName freeName(Draft draft, Command.CreateIndex command) {
        String stem = command.relation().name() + "_" + String.join("_", command.columns());
        if (stem.codePointCount(0, stem.length()) > LONGEST_STEM) {
            stem = stem.substring(0, stem.offsetByCodePoints(0, LONGEST_STEM));
        }
        QualifiedName name = new QualifiedName(command.relation().schema(), stem + "_idx");
        for (int number = 1; draft.holder(name).isPresent(); number++) {
            name = new QualifiedName(name.schema(), stem + "_idx" + number);
        }
        return name;
    }

    private static int position(Relation relation, String column) {
        int position = relation.columns().stream().map(Field::name).toList().indexOf(column);
        if (position < 0) {
            throw new FreshetException(
                    ErrorCode.UNKNOWN_NAME, "column \"" + column + "\" does not exist in \"" + relation.name() + "\"");
        }
        return position;
    }
}
