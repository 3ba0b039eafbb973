package dev.freshet.query.http;

import dev.freshet.query.feed.Feeds;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.verify.Verifier;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.store.Store;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.servers.Server;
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

    /** The server is relative, since clients reach the gateway's address and not this service's. */
    @Bean
    OpenAPI openApi() {
        return new OpenAPI()
                .info(new Info().title("Freshet").version("1").description("Always current SQL views, over HTTP."))
                .addServersItem(new Server().url("/"));
    }
}
