package dev.freshet.catalog.rest;

import dev.freshet.catalog.run.CatalogService;
import dev.freshet.catalog.transaction.Script;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.store.Store;
import dev.freshet.store.catalog.CatalogStore;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The catalog, as the routes read and change it. */
final class Catalogs {
    private final CatalogStore store;
    private final CatalogService service;

    Catalogs(Store store, CatalogService service) {
        this.store = store.catalog();
        this.service = service;
    }

    /** What is live now, off the event loop, since showing a definition parses SQL. */
    Mono<Catalog> live() {
        return store.current().publishOn(Schedulers.boundedElastic()).map(Catalog::live);
    }

    Mono<CatalogService.Done> run(Script script, CatalogService.Terms terms, Fields body) {
        return service.run(script, terms)
                .onErrorMap(FreshetException.class, body::explain)
                .publishOn(Schedulers.boundedElastic());
    }
}
