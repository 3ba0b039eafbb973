package dev.freshet.store.catalog;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the names of relations and aliases have meant, and so how far back each can be read. */
public final class NameHistory {
    /** One definition of a live relation or alias, from a time up to but not including another. */
    record Tenure(CatalogObject object, long from, long to) {
        QualifiedName name() {
            return object instanceof Alias alias ? alias.name() : ((Relation) object).name();
        }
    }

    /** A relation answered for a name from one time up to but not including another. */
    public record Span(long relationId, long from, long to) {}

    private final Map<QualifiedName, List<Tenure>> byName;
    private final Frontiers frontiers;

    /** The tenures come oldest first. */
    NameHistory(List<Tenure> tenures, Frontiers frontiers) {
        this.byName = tenures.stream().collect(Collectors.groupingBy(Tenure::name));
        this.frontiers = frontiers;
    }

    /** What has answered for a name, at a time and ever since. */
    public List<Span> spans(QualifiedName name, long from) {
        return spans(name, from, Long.MAX_VALUE).toList();
    }

    /** Likewise for a relation or alias, under whatever names it has had. */
    public List<Span> spans(long id, long from) {
        return byName.values().stream()
                .flatMap(List::stream)
                .filter(tenure -> tenure.object().id() == id)
                .flatMap(tenure -> spans(tenure, from, Long.MAX_VALUE))
                .toList();
    }

    /** The time from which a name can be read with no gap, or {@link Long#MAX_VALUE} if it cannot be read yet. */
    public long since(QualifiedName name) {
        long since = Long.MAX_VALUE;
        List<Tenure> named = named(name);
        for (int index = named.size() - 1; index >= 0 && named.get(index).to() == since; index--) {
            since = named.get(index).from();
        }
        for (Span span : spans(name, since)) {
            long own = since(span.relationId()).orElse(Long.MAX_VALUE);
            if (own > span.from()) {
                since = Math.max(since, Math.min(own, span.to()));
            }
        }
        return since;
    }

    /** Empty for a relation that has not started, or is gone. */
    public Optional<Long> since(long relationId) {
        return frontiers
                .collection(relationId)
                .filter(CollectionFrontier::started)
                .map(CollectionFrontier::since);
    }

    private Stream<Span> spans(QualifiedName name, long from, long to) {
        return named(name).stream().flatMap(tenure -> spans(tenure, from, to));
    }

    private Stream<Span> spans(Tenure tenure, long from, long to) {
        long start = Math.max(from, tenure.from());
        long end = Math.min(to, tenure.to());
        if (start >= end) {
            return Stream.empty();
        }
        return tenure.object() instanceof Alias alias
                ? alias.shown().stream().flatMap(member -> spans(member, start, end))
                : Stream.of(new Span(tenure.object().id(), start, end));
    }

    private List<Tenure> named(QualifiedName name) {
        return byName.getOrDefault(name, List.of());
    }
}
