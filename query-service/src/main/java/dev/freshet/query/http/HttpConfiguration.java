package dev.freshet.query.http;

import dev.freshet.query.feed.Feeds;
import dev.freshet.query.read.Reads;
import dev.freshet.query.rows.CursorHolds;
import dev.freshet.query.verify.Verifier;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.run.Shutdown;
import dev.freshet.service.work.Workers;
import dev.freshet.store.Store;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The public routes' beans. */
@Configuration(proxyBeanMethods = false)
public class HttpConfiguration {
    @Bean
    Results results(Reads reads, Limits limits, Shutdown shutdown, Meters meters) {
        Results results = new Results(reads, limits, shutdown);
        meters.open().watch(Metric.QUERY_ACTIVE_REQUESTS.of(), results::underWay);
        return results;
    }

    @Bean
    SqlController sqlController(
            Reads reads,
            Verifier verifier,
            CatalogApi catalog,
            Results results,
            Shutdown shutdown,
            @Qualifier("readWorkers") Workers workers) {
        return new SqlController(reads, verifier, catalog, results, shutdown, new LongSql(workers));
    }

    @Bean
    RowsController rowsController(Reads reads, Store store, Results results, Shutdown shutdown) {
        return new RowsController(reads, new CursorHolds(store.readerHolds(), CursorHolds.LIFETIME), results, shutdown);
    }

    @Bean
    RowsMapping rowsMapping(RowsController rows) {
        return new RowsMapping(rows);
    }

    @Bean
    ChangesController changesController(Feeds feeds, Limits limits) {
        return new ChangesController(feeds, limits);
    }
}
