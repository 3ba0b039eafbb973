package dev.freshet.model.catalog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Everything that exists at one time, in any {@link Phase}. Names find only what is live. Lists come in the order of ids. */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(0, 1, List.of());

    /** An object, and the time at which it entered its phase or, if later, its name got its present meaning. */
    public record Entry(CatalogObject object, long changedAt, Phase phase) {
        public long id() {
            return object.id();
        }

        public boolean isLive() {
            return phase instanceof Phase.Live;
        }

        public boolean isRetired() {
            return phase instanceof Phase.Retired;
        }
    }

    private final long time;
    private final long nextId;
    private final SortedMap<Long, Entry> entries = new TreeMap<>();
    private final Map<QualifiedName, Relation> relations = new HashMap<>();
    private final Map<QualifiedName, Alias> aliases = new HashMap<>();

    public Catalog(long time, long nextId, Collection<Entry> entries) {
        this.time = time;
        this.nextId = nextId;
        for (Entry entry : entries) {
            this.entries.put(entry.object().id(), entry);
            if (entry.isLive() && entry.object() instanceof Relation relation) {
                relations.put(relation.name(), relation);
            } else if (entry.isLive() && entry.object() instanceof Alias alias) {
                aliases.put(alias.name(), alias);
            }
        }
    }

    /** The time of the last catalog transaction, which is also this snapshot's version. */
    public long time() {
        return time;
    }

    /** The lowest id that has never been used. */
    public long nextId() {
        return nextId;
    }

    public List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    /** The catalog that users see. */
    public Catalog live() {
        return entries.values().stream().allMatch(Entry::isLive) ? this : retain(Entry::isLive);
    }

    public <T extends CatalogObject> List<T> all(Class<T> kind) {
        return entries.values().stream()
                .map(Entry::object)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public <T extends CatalogObject> Optional<T> find(Class<T> kind, long id) {
        return Optional.ofNullable(entries.get(id))
                .map(Entry::object)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** An object that must exist, because another one refers to it. */
    public <T extends CatalogObject> T get(Class<T> kind, long id) {
        return kind.cast(entry(id).object());
    }

    public long changedAt(long id) {
        return entry(id).changedAt();
    }

    /** The generation that a relation replaced, for as long as that is kept. */
    public Optional<Entry> predecessor(long id) {
        Phase replaced = new Phase.Retired(id);
        return entries.values().stream()
                .filter(entry -> entry.phase().equals(replaced))
                .findAny();
    }

    /** A relation and the generations before it that are kept, newest first. */
    public List<Long> generations(long id) {
        return Stream.concat(
                        Stream.of(id), predecessor(id).stream().flatMap(earlier -> generations(earlier.id()).stream()))
                .toList();
    }

    /** A relation's newest generation. Empty if that has been dropped. */
    public Optional<Relation> heir(long id) {
        Entry entry = entries.get(id);
        if (entry != null && entry.phase() instanceof Phase.Retired retired) {
            return Optional.ofNullable(retired.successor()).flatMap(this::heir);
        }
        return find(Relation.class, id);
    }

    /** The name of a relation or alias. */
    public Optional<QualifiedName> nameOf(long id) {
        return find(Relation.class, id)
                .map(Relation::name)
                .or(() -> find(Alias.class, id).map(Alias::name));
    }

    public Optional<Relation> relation(QualifiedName name) {
        return Optional.ofNullable(relations.get(name));
    }

    public Optional<Alias> alias(QualifiedName name) {
        return Optional.ofNullable(aliases.get(name));
    }

    public Optional<Source> source(String name) {
        return live().all(Source.class).stream()
                .filter(source -> source.name().equals(name))
                .findAny();
    }

    public Optional<Secret> secret(String name) {
        return live().all(Secret.class).stream()
                .filter(secret -> secret.name().equals(name))
                .findAny();
    }

    public Optional<Hold> hold(String name) {
        return all(Hold.class).stream().filter(hold -> hold.name().equals(name)).findAny();
    }

    public boolean hasSchema(String name) {
        return name.equals(QualifiedName.DEFAULT_SCHEMA)
                || name.equals(QualifiedName.SYSTEM_SCHEMA)
                || live().all(Schema.class).stream()
                        .anyMatch(schema -> schema.name().equals(name));
    }

    /** The objects of a kind that depend directly on {@code id}. */
    public <T extends CatalogObject> List<T> dependents(Class<T> kind, long id) {
        return all(kind).stream()
                .filter(object -> object.dependencies().contains(id))
                .toList();
    }

    /** A source's subsources that are computed: the live and the staged. A retired one has ended, and may lack its mirror. */
    public List<Subsource> subsourcesOf(long sourceId) {
        return dependents(Subsource.class, sourceId).stream()
                .filter(subsource -> !entry(subsource.id()).isRetired())
                .toList();
    }

    /** The sources whose changes reach a relation. */
    public List<Source> sourcesBehind(Relation relation) {
        return behind(Source.class, relation);
    }

    /** The objects of a kind among a relation and all that it depends on, directly or not. */
    public <T extends CatalogObject> List<T> behind(Class<T> kind, Relation relation) {
        SortedMap<Long, CatalogObject> reached = new TreeMap<>();
        reach(relation, reached);
        return reached.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** A draft with an object added or redefined. It gets its time when it is committed. What is retired stays so. */
    public Catalog with(CatalogObject object) {
        List<Entry> changed = new ArrayList<>(without(object.id()).entries.values());
        Entry old = entries.get(object.id());
        changed.add(
                old != null && old.isRetired()
                        ? new Entry(object, old.changedAt(), old.phase())
                        : new Entry(object, time, Phase.LIVE));
        return new Catalog(time, Math.max(nextId, object.id() + 1), changed);
    }

    /** This catalog of the past, with the enums that its relations have grown since, as which their rows are now read. */
    public Catalog typedAs(Catalog present) {
        return new Catalog(
                time,
                nextId,
                entries.values().stream()
                        .map(entry -> entry.object() instanceof Relation past
                                ? present.find(Relation.class, past.id())
                                        .filter(now -> !now.types().equals(past.types()))
                                        .map(now -> new Entry(past.typedAs(now), entry.changedAt(), entry.phase()))
                                        .orElse(entry)
                                : entry)
                        .toList());
    }

    /** A draft without an object. */
    public Catalog without(long id) {
        return retain(entry -> entry.id() != id);
    }

    /** A draft with only some of the entries. */
    public Catalog retain(Predicate<Entry> kept) {
        return new Catalog(time, nextId, entries.values().stream().filter(kept).toList());
    }

    private void reach(CatalogObject object, Map<Long, CatalogObject> reached) {
        if (reached.put(object.id(), object) == null) {
            object.dependencies().forEach(id -> reach(entry(id).object(), reached));
        }
    }

    /** The entry of an object that must exist. */
    public Entry entry(long id) {
        Entry entry = entries.get(id);
        if (entry == null) {
            throw new IllegalArgumentException("the catalog has no object " + id);
        }
        return entry;
    }

    /** The last change to what a name means: to its relation, or to its alias or anything that the alias names. */
    public long meaningChangedAt(QualifiedName name) {
        long latest = 0;
        Set<QualifiedName> seen = new HashSet<>(List.of(name));
        Deque<QualifiedName> pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            QualifiedName next = pending.pop();
            Alias alias = aliases.get(next);
            CatalogObject object = alias == null ? relations.get(next) : alias;
            latest = object == null ? latest : Math.max(latest, changedAt(object.id()));
            if (alias != null) {
                alias.target().names().stream().filter(seen::add).forEach(pending::push);
            }
        }
        return latest;
    }
}
