package dev.freshet.model.catalog;

import dev.freshet.columns.type.Type;
import java.util.List;

/** An object whose rows are a collection in the store, under the object's id. */
public sealed interface Stored extends CatalogObject permits Mirror, Relation {
    List<Type> types();

    /** The columns by which the collection is sorted. They need not be unique, and there may be none. */
    List<Integer> key();
}
