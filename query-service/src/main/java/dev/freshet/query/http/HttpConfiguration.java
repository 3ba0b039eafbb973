package dev.freshet.query.http;

import dev.freshet.query.feed.Feeds;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.verify.Verifier;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.store.Store;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The public routes' beans. */
@Configuration(proxyBeanMethods = false)
public class HttpConfiguration {
    @Bean
    SqlController sqlController(Reads reads, Verifier verifier, CatalogApi catalog) {
        return new SqlController(reads, verifier, catalog);
    }

    @Bean
    RowsController rowsController(Reads reads, Store store) {
        return new RowsController(reads, new CursorHolds(store.readerHolds(), CursorHolds.LIFETIME));
    }

    @Bean
    ChangesController changesController(Feeds feeds) {
        return new ChangesController(feeds);
    }
}
