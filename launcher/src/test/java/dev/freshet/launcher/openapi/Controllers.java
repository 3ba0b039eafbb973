package dev.freshet.launcher.openapi;

import dev.freshet.launcher.harness.Api;
import dev.freshet.service.run.ServiceRunner;
import org.springdoc.core.configuration.SpringDocConfiguration;
import org.springdoc.core.properties.SpringDocConfigProperties;
import org.springdoc.webflux.core.configuration.SpringDocWebFluxConfiguration;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.HttpHandlerAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.WebFluxAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** What springdoc reads from the controllers of all services. None is called, so they are made without a store. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    NettyReactiveWebServerAutoConfiguration.class,
    HttpHandlerAutoConfiguration.class,
    WebFluxAutoConfiguration.class,
    SpringDocConfiguration.class,
    SpringDocConfigProperties.class,
    SpringDocWebFluxConfiguration.class
})
class Controllers {
    static ObjectNode describe() {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Controllers.class)
                .web(WebApplicationType.REACTIVE)
                .initializers(Controllers::addAll)
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--spring.main.banner-mode=off",
                        "--springdoc.api-docs.enabled=true",
                        "--springdoc.paths-to-match=/v1/**")) {
            return (ObjectNode)
                    new Api(ServiceRunner.port(context)).get("/v3/api-docs").ok();
        }
    }

    private static void addAll(ConfigurableApplicationContext context) {
        ClassPathScanningCandidateComponentProvider scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter(new AnnotationTypeFilter(RestController.class));
        for (BeanDefinition found : scanner.findCandidateComponents("dev.freshet")) {
            Class<?> controller = ClassUtils.resolveClassName(found.getBeanClassName(), null);
            context.getBeanFactory()
                    .registerSingleton(controller.getName(), new SpringObjenesis().newInstance(controller));
        }
    }
}
