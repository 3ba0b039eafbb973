package dev.freshet.catalog.transaction;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import java.util.List;

/** A catalog on which a test's requests take effect at once, with no store. */
abstract class InMemoryCatalog {
    final FakeIngest ingest = new FakeIngest();
    Catalog catalog = Catalog.EMPTY;

    Transaction run(String sql) {
        Transaction transaction = complete(sql);
        catalog = transaction.outcome();
        return transaction;
    }

    /** Runs a request's statements, and leaves the catalog as it is. */
    Transaction complete(String sql) {
        return ingest.complete(catalog, sql, new Inputs(value -> value, value -> value, file -> file));
    }

    List<String> rows(String sql) {
        return complete(sql).result(0).rows().stream().map(row -> row.get(0)).toList();
    }

    View view(String name) {
        return (View) catalog.relation(new QualifiedName("public", name)).orElseThrow();
    }
}
