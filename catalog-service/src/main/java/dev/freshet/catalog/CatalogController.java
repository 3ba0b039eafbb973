package dev.freshet.catalog;

import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.api.CatalogApi.Twin;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Serves the catalog's interface to services in other processes. */
@RestController
final class CatalogController implements CatalogApi {
    private final CatalogApi catalog;

    CatalogController(CatalogApi catalog) {
        this.catalog = catalog;
    }

    @Override
    public Mono<Result> execute(Request request) {
        return catalog.execute(request);
    }

    @Override
    public Mono<Void> heal(HealRequest request) {
        return catalog.heal(request);
    }

    @Override
    public Mono<Twin> stageTwin(TwinRequest request) {
        return catalog.stageTwin(request);
    }

    @Override
    public Mono<Void> removeTwin(Twin twin) {
        return catalog.removeTwin(twin);
    }
}
