package dev.freshet.model.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A logical table. It has no rows of its own, and is redefined in place.
 *
 * @param previous the target before the user's last change, to which a rollback returns
 * @param serving the index of the member that answers for {@link Target.Kind#ANY}; otherwise 0
 */
public record Alias(
        long id,
        QualifiedName name,
        Target target,
        @Nullable Target previous,
        int serving) implements CatalogObject {
    /** None: it refers to its members by name. */
    @Override
    public List<Long> dependencies() {
        return List.of();
    }

    /** The members whose rows it shows. */
    public List<QualifiedName> shown() {
        return target.shown(serving);
    }
}
