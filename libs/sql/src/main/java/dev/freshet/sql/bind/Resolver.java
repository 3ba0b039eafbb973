package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What each name means in one catalog. It works out each alias once, however many others name it. */
final class Resolver {
    private static final int MAX_DEPTH = 16;

    private final Catalog catalog;
    private final Map<QualifiedName, View.Binding> aliases = new ConcurrentHashMap<>();

    Resolver(Catalog catalog) {
        this.catalog = catalog;
    }

    Optional<View.Binding> resolve(QualifiedName name) {
        return resolve(name, List.of());
    }

    private Optional<View.Binding> resolve(QualifiedName name, List<QualifiedName> path) {
        return catalog.relation(name)
                .map(relation -> new View.Binding(name, List.of(relation.id())))
                .or(() -> Optional.ofNullable(aliases.get(name)))
                .or(() -> catalog.alias(name).map(alias -> expand(alias, path)));
    }

    private View.Binding expand(Alias alias, List<QualifiedName> above) {
        List<QualifiedName> path = Plans.concat(above, List.of(alias.name()));
        if (above.contains(alias.name())) {
            throw new FreshetException(
                    ErrorCode.CYCLE,
                    path.subList(above.indexOf(alias.name()), path.size()).stream()
                            .map(name -> "\"" + name + "\"")
                            .collect(Collectors.joining(" reads ", "the definitions would form a cycle: ", "")));
        }
        if (path.size() > MAX_DEPTH) {
            throw new FreshetException(
                    ErrorCode.TOO_LARGE,
                    "alias \"" + path.get(0) + "\": aliases may be nested at most " + MAX_DEPTH + " deep");
        }
        List<Table> members = new ArrayList<>();
        for (QualifiedName name : alias.target().names()) {
            View.Binding member = resolve(name, path)
                    .orElseThrow(() -> new FreshetException(
                            ErrorCode.UNKNOWN_NAME,
                            "alias \"" + alias.name() + "\": relation \"" + name + "\" does not exist"));
            members.add(CatalogNames.describe(catalog, member, id -> 0));
        }
        View.Binding binding = new View.Binding(alias.name(), List.of(), new AliasColumns(alias, members).expansion());
        aliases.put(alias.name(), binding);
        return binding;
    }
}
