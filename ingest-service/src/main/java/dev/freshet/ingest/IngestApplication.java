package dev.freshet.ingest;

import dev.freshet.service.api.IngestApi;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The ingest service as a process of its own. */
@Configuration(proxyBeanMethods = false)
@Import(IngestConfiguration.class)
public class IngestApplication {
    public static void main(String[] arguments) {
        ServiceRunner.run(Role.INGEST, IngestApplication.class, arguments);
    }

    @Bean
    IngestController ingestController(IngestApi service) {
        return new IngestController(service);
    }
}
