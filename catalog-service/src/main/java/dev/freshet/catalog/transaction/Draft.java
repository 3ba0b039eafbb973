package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** The catalog as a transaction has changed it so far, with the rules for names. */
final class Draft {
    private final List<String> notices = new ArrayList<>();
    private Catalog catalog;

    Draft(Catalog base) {
        catalog = base;
    }

    Catalog catalog() {
        return catalog;
    }

    List<String> notices() {
        return List.copyOf(notices);
    }

    void notice(String notice) {
        notices.add(notice);
    }

    <T extends CatalogObject> T add(LongFunction<T> withId) {
        T object = withId.apply(catalog.nextId());
        redefine(object);
        return object;
    }

    void redefine(CatalogObject object) {
        catalog = catalog.with(object);
    }

    void remove(Set<Long> ids) {
        catalog = new Catalog(
                catalog.time(),
                catalog.nextId(),
                catalog.entries().stream()
                        .filter(entry -> !ids.contains(entry.object().id()))
                        .toList());
    }

    /** What has a name. Relations and indexes share a namespace, so it may be of another kind than the name says. */
    Optional<? extends CatalogObject> holder(ObjectName name) {
        return switch (name.kind()) {
            case SCHEMA ->
                catalog.all(Schema.class).stream()
                        .filter(schema -> schema.name().equals(name.name()))
                        .findAny();
            case SECRET -> catalog.secret(name.name());
            case SOURCE -> catalog.source(name.name());
            case SUBSOURCE, VIEW, INDEX -> holder(name.qualifiedName());
        };
    }

    Optional<CatalogObject> holder(QualifiedName name) {
        return catalog.relation(name)
                .map(CatalogObject.class::cast)
                .or(() -> catalog.all(Index.class).stream()
                        .filter(index -> index.name().equals(name))
                        .findAny());
    }

    /** The object of exactly this kind and name. */
    CatalogObject require(ObjectName name) {
        if (QualifiedName.SYSTEM_SCHEMA.equals(name.schema())) {
            throw reserved();
        }
        CatalogObject object =
                holder(name).orElseThrow(() -> new FreshetException(ErrorCode.UNKNOWN_NAME, name + " does not exist"));
        ObjectName actual = ObjectNames.of(object);
        if (actual.kind() != name.kind()) {
            throw new FreshetException(
                    ErrorCode.INVALID_STATEMENT, "there is no " + name + ": the name belongs to " + actual);
        }
        return object;
    }

    /**
     * Whether an object can be made under a name. A name that is taken is a failure or, with {@code ifNotExists}, a
     * notice.
     */
    boolean claim(ObjectName name, boolean ifNotExists) {
        String schema = name.schema();
        if (QualifiedName.SYSTEM_SCHEMA.equals(schema)) {
            throw reserved();
        }
        if (schema != null && !catalog.hasSchema(schema)) {
            throw new FreshetException(ErrorCode.UNKNOWN_NAME, "schema \"" + schema + "\" does not exist")
                    .withHint("Make it with CREATE SCHEMA.");
        }
        Optional<ObjectName> taken = name.kind() == ObjectKind.SCHEMA && catalog.hasSchema(name.name())
                ? Optional.of(name)
                : holder(name).map(ObjectNames::of);
        if (taken.isEmpty()) {
            return true;
        }
        if (!ifNotExists) {
            throw new FreshetException(ErrorCode.NAME_TAKEN, taken.get() + " already exists");
        }
        notice(taken.get() + " already exists, skipping");
        return false;
    }

    void ensureSchema(String name) {
        if (name.equals(QualifiedName.SYSTEM_SCHEMA)) {
            throw reserved().withHint("Choose another schema with INTO.");
        }
        if (!catalog.hasSchema(name)) {
            add(id -> new Schema(id, name));
        }
    }

    static FreshetException reserved() {
        return new FreshetException(
                ErrorCode.INVALID_STATEMENT,
                "schema \"" + QualifiedName.SYSTEM_SCHEMA + "\" is reserved for system relations");
    }
}
