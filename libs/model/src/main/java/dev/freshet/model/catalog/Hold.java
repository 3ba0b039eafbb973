package dev.freshet.model.catalog;

import java.util.List;
import java.util.stream.Stream;

/**
 * A promise that some relations and aliases can be read at a time, and at every later one.
 *
 * @param on the relations and aliases that it was given, each in its live generation
 * @param keeps the live relations whose history that takes, with their earlier generations. For an alias they are its
 *     members, and those that it has had since the time.
 */
public record Hold(long id, String name, long time, List<Long> on, List<Long> keeps) implements CatalogObject {
    public Hold {
        on = on.stream().distinct().toList();
        keeps = keeps.stream().distinct().sorted().toList();
    }

    @Override
    public List<Long> dependencies() {
        return Stream.concat(on.stream(), keeps.stream()).distinct().toList();
    }

    /** What it is on, as a catalog that has it names them. */
    public List<QualifiedName> names(Catalog catalog) {
        return on.stream().flatMap(target -> catalog.nameOf(target).stream()).toList();
    }
}
