package dev.freshet.transform;

import dev.freshet.service.api.TransformApi;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The transform service as a process of its own. */
@Configuration(proxyBeanMethods = false)
@Import(TransformConfiguration.class)
public class TransformApplication {
    public static void main(String[] arguments) {
        ServiceRunner.run(Role.TRANSFORM, TransformApplication.class, arguments);
    }

    @Bean
    TransformController transformController(TransformApi service) {
        return new TransformController(service);
    }
}
