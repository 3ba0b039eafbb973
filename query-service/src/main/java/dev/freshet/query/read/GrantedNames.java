package dev.freshet.query.read;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import java.util.List;
import java.util.Optional;

/** The names that one caller's query may write. The others are still found, as the members of an alias that it reads. */
record GrantedNames(Names names, Grants grants) implements Names {
    @Override
    public Optional<FreshetException> refusal(QualifiedName name) {
        return grants.covers(name) ? Optional.empty() : Optional.of(Grants.refusal(name.toString()));
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        return names.find(name);
    }

    @Override
    public Optional<View.Binding> binding(QualifiedName name) {
        return names.binding(name);
    }

    @Override
    public List<Expression> guarantees(Table table) {
        return names.guarantees(table);
    }

    @Override
    public List<QualifiedName> all() {
        return names.all().stream().filter(grants::covers).toList();
    }
}
