package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The live catalog as a transaction has changed it so far, with the rules for names. */
final class Draft {
    private final List<String> notices = new ArrayList<>();
    private final Map<Long, Relation> replaced = new HashMap<>();
    private final Map<Long, Long> successors = new HashMap<>();
    private final Catalog base;
    private final long reservedEnd;
    private long nextReserved;
    private Catalog catalog;

    /** New objects take the {@code reserved} ids first. */
    Draft(Catalog base, IdRange reserved) {
        this.base = base;
        catalog = base;
        nextReserved = reserved.first();
        reservedEnd = reserved.end();
    }

    long nextId() {
        return nextReserved < reservedEnd ? nextReserved : catalog.nextId();
    }

    Catalog catalog() {
        return catalog;
    }

    /** What was live when the transaction began. */
    Catalog base() {
        return base;
    }

    /** Whether this draft made an object, so that nothing is stored for it yet. */
    boolean made(CatalogObject object) {
        return base.find(CatalogObject.class, object.id()).isEmpty();
    }

    List<String> notices() {
        return List.copyOf(notices);
    }

    void notice(String notice) {
        notices.add(notice);
    }

    <T extends CatalogObject> T add(LongFunction<T> withId) {
        T object = withId.apply(nextId());
        redefine(object);
        return object;
    }

    /** Adds an object, or changes one in place. */
    void redefine(CatalogObject object) {
        if (object.id() == nextReserved) {
            nextReserved++;
        }
        catalog = catalog.with(object);
    }

    /** Likewise, unless the draft has exactly this object. */
    void update(CatalogObject object) {
        if (!catalog.find(CatalogObject.class, object.id()).equals(Optional.of(object))) {
            redefine(object);
        }
    }

    /** Puts a new generation in a relation's place. What depends on the old one is left for {@link Rebinding}. */
    void replace(Relation old, LongFunction<Relation> withId) {
        catalog = catalog.without(old.id());
        replaced.put(old.id(), old);
        successors.put(old.id(), add(withId).id());
    }

    /**
     * Adds a relation. It follows any other of its name as a new generation, unless only their retention differs.
     *
     * @param retain absent to keep the other's, since history that a replacement gave up could not be had back
     */
    void define(QualifiedName name, @Nullable Retention retain, LongFunction<Relation> withId) {
        Relation old = catalog.relation(name).orElse(null);
        Retention kept = Objects.requireNonNullElse(retain, old == null ? Retention.DEFAULT : old.retain());
        LongFunction<Relation> retaining = id -> withId.apply(id).retaining(kept);
        if (old == null) {
            add(retaining);
        } else if (old.retaining(kept).equals(retaining.apply(old.id()))) {
            update(old.retaining(kept));
        } else {
            replace(old, retaining);
        }
    }

    /** A relation that this transaction has replaced. */
    Optional<Relation> replaced(long id) {
        return Optional.ofNullable(replaced.get(id));
    }

    /** The newest generation of an object, which may be the object itself. */
    long latest(long id) {
        Long successor = successors.get(id);
        return successor == null ? id : latest(successor);
    }

    /** What depends directly on an object, on an earlier generation of it, or on its name. */
    List<CatalogObject> dependents(CatalogObject object) {
        QualifiedName name = object instanceof Relation || object instanceof Alias
                ? ObjectNames.of(object).qualifiedName()
                : null;
        return catalog.all(CatalogObject.class).stream()
                .filter(other -> other.dependencies().stream().anyMatch(needed -> latest(needed) == object.id())
                        || (name != null && References.of(other).contains(name)))
                .toList();
    }

    void remove(Set<Long> ids) {
        catalog = catalog.retain(entry -> !ids.contains(entry.id()));
    }

    /** What has a name. Relations, aliases and indexes share a namespace, so it may be of another kind than the name says. */
    Optional<? extends CatalogObject> holder(ObjectName name) {
        return switch (name.kind()) {
            case SCHEMA ->
                catalog.all(Schema.class).stream()
                        .filter(schema -> schema.name().equals(name.name()))
                        .findAny();
            case SECRET -> catalog.secret(name.name());
            case HOLD -> catalog.hold(name.name());
            case SOURCE -> catalog.source(name.name());
            case SUBSOURCE, VIEW, INDEX, ALIAS -> holder(name.qualifiedName());
        };
    }

    Optional<CatalogObject> holder(QualifiedName name) {
        return References.resolve(catalog, name)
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

    /** The relation or alias of a name. */
    CatalogObject requireReadable(QualifiedName name) {
        if (QualifiedName.SYSTEM_SCHEMA.equals(name.schema())) {
            throw reserved();
        }
        return References.resolve(catalog, name)
                .orElseThrow(
                        () -> new FreshetException(ErrorCode.UNKNOWN_NAME, "relation \"" + name + "\" does not exist"));
    }

    /**
     * Whether an object can be made under a name. If it is to replace another, that is still the name's {@link #holder}.
     */
    boolean claim(ObjectName name, IfTaken ifTaken) {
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
        if (taken.isEmpty() || (ifTaken == IfTaken.REPLACE && taken.get().equals(name))) {
            return true;
        }
        if (ifTaken != IfTaken.SKIP) {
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
