package dev.freshet.gateway;

import dev.freshet.gateway.console.ConsoleConfiguration;
import dev.freshet.gateway.docs.DocsConfiguration;
import dev.freshet.service.limits.Limits;
import io.github.bucket4j.TimeMeter;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** What applies to every request at the public address, also in one process, where nothing is proxied. */
@Configuration(proxyBeanMethods = false)
@Import({ConsoleConfiguration.class, DocsConfiguration.class})
public class GatewayConfiguration {
    @Bean
    RateLimit rateLimit(Limits limits) {
        return new RateLimit(limits.rate(), TimeMeter.SYSTEM_NANOTIME);
    }
}
