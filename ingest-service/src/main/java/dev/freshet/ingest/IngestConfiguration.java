package dev.freshet.ingest;

import dev.freshet.ingest.kafka.KafkaConnector;
import dev.freshet.ingest.mysql.MysqlConnector;
import dev.freshet.ingest.postgres.PostgresConnector;
import dev.freshet.ingest.source.Assignment;
import dev.freshet.ingest.source.SourceWork;
import dev.freshet.ingest.source.UpstreamWaiter;
import dev.freshet.ingest.source.Upstreams;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.store.Store;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** The ingest service's beans, alone in a process or beside the other services. */
@Configuration(proxyBeanMethods = false)
public class IngestConfiguration {
    @Bean
    Upstreams upstreams(SecretCipher cipher, Store store) {
        return new Upstreams(
                List.of(new PostgresConnector(), new MysqlConnector(), new KafkaConnector()), cipher, store);
    }

    @Bean
    UpstreamWaiter upstreamWaiter(Store store, Upstreams upstreams) {
        return new UpstreamWaiter(store, upstreams);
    }

    /** Primary, because the controller implements the same interface. */
    @Bean
    @Primary
    IngestApi ingestApi(Upstreams upstreams, UpstreamWaiter waiter) {
        return new IngestService(upstreams, waiter);
    }

    @Bean
    LeaseLoop<Assignment> ingestLeases(Store store, LeaseTiming timing, Upstreams upstreams, Meters meters) {
        SourceWork work = new SourceWork(store, upstreams, meters);
        return new LeaseLoop<>(store.leases(), timing, work.wanted(), work::run);
    }
}
