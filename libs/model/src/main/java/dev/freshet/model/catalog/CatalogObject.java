package dev.freshet.model.catalog;

import java.util.List;

/** Anything in the catalog. Ids are positive and never reused. */
public sealed interface CatalogObject permits Schema, Secret, Source, Index, Alias, Hold, Stored {
    long id();

    /** The objects that this one cannot exist without, apart from its schema. */
    List<Long> dependencies();
}
