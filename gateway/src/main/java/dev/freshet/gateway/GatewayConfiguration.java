package dev.freshet.gateway;

import dev.freshet.service.run.LocalClientFilter;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What applies to every request at the public address, also in one process, where nothing is proxied. */
@Configuration(proxyBeanMethods = false)
public class GatewayConfiguration {
    @Bean
    LocalClientFilter gatewayLocalClientFilter() {
        return new LocalClientFilter();
    }
}
