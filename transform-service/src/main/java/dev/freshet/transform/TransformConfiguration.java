package dev.freshet.transform;

import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.store.Store;
import dev.freshet.transform.source.Transformer;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The transform service's beans, alone in a process or beside the other services. */
@Configuration(proxyBeanMethods = false)
public class TransformConfiguration {
    @Bean
    Transformer transformer(Store store, MeterRegistry registry) {
        return new Transformer(store, registry);
    }

    @Bean
    LeaseLoop<Transformer.Assignment> transformLeases(Store store, LeaseTiming timing, Transformer transformer) {
        return new LeaseLoop<>(store.leases(), timing, transformer.wanted(), transformer::run);
    }
}
