package dev.freshet.service.run;

import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.limits.BodyLimit;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.problem.ProblemHandler;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.server.ConfigurableWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.http.client.ReactorResourceFactory;
import tools.jackson.databind.json.JsonMapper;

/** The beans that every role has. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class SharedConfiguration {
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    LeaseTiming leaseTiming(Settings settings) {
        return LeaseTiming.of(settings.lease());
    }

    @Bean
    BodyLimit bodyLimit(Limits limits) {
        return new BodyLimit(limits);
    }

    @Bean
    Shutdown shutdown(Limits limits) {
        return new Shutdown(limits.shutdownGrace());
    }

    /** Requests that the grace period's end has failed get a little longer, to say so. */
    @Bean
    DefaultLifecycleProcessor lifecycleProcessor(Limits limits) {
        DefaultLifecycleProcessor phases = new DefaultLifecycleProcessor();
        phases.setTimeoutPerShutdownPhase(Duration.ofSeconds(5).toMillis());
        phases.setTimeoutForShutdownPhase(
                WebServerApplicationContext.GRACEFUL_SHUTDOWN_PHASE,
                limits.shutdownGrace().plusSeconds(2).toMillis());
        return phases;
    }

    /** Lazy, so that a role which handles no secrets makes no key. */
    @Bean
    @Lazy
    SecretCipher secretCipher(Settings settings) {
        return SecretCipher.of(settings);
    }

    @Bean
    @Lazy
    ServiceClients serviceClients(Settings settings, ReactorResourceFactory resources, Peers peers) {
        return new ServiceClients(settings, resources, peers);
    }

    @Bean
    Meters meters(MeterRegistry registry) {
        return new Meters(registry);
    }

    @Bean
    ProblemHandler problemHandler(JsonMapper json, Meters meters) {
        return new ProblemHandler(json, meters);
    }

    /** Runs after Spring's own customizers, so {@code server.address} cannot get round the loopback check. */
    @Bean
    WebServerFactoryCustomizer<ConfigurableWebServerFactory> listenAddress(Settings settings) {
        return server -> {
            server.setAddress(Objects.requireNonNullElse(
                    NetUtil.createInetAddressFromIpAddressString(settings.host()), InetAddress.getLoopbackAddress()));
            server.setPort(settings.port());
        };
    }

    /** Event loops of the application's own, which stop with it and without Netty's two quiet seconds. */
    @Bean
    ReactorResourceFactory reactorResourceFactory() {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setShutdownQuietPeriod(Duration.ZERO);
        return resources;
    }
}
