package dev.freshet.service.run;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.limits.Limits;
import dev.freshet.service.security.SecurityConfiguration;
import dev.freshet.service.security.SecuritySettings;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.support.EnvironmentPostProcessorApplicationListener;
import org.springframework.boot.support.EnvironmentPostProcessorsFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/**
 * Starts the Spring application of a role. Besides its own beans, the application has {@code Settings}, {@code Clock},
 * {@code SecretCipher}, {@code ServiceClients} and, unless it is the gateway, {@code Store}. Every health indicator
 * among its beans is part of its readiness.
 */
public final class ServiceRunner {
    private static final Duration CLOSING_TIME = Duration.ofSeconds(15);

    private ServiceRunner() {}

    /**
     * Returns once the application listens, or fails with a {@link FreshetException} of one sentence.
     *
     * @param configuration the class that declares the role's beans
     * @param arguments Spring properties, such as {@code --freshet.port=0}
     */
    public static ConfigurableApplicationContext start(Role role, Class<?> configuration, String... arguments) {
        SpringApplication application = new SpringApplication(sources(role, configuration));
        application.setWebApplicationType(WebApplicationType.REACTIVE);
        application.setDefaultProperties(defaults(role));
        application.setListeners(listeners(application));
        application.addInitializers(context -> configure(context, role));
        try {
            return application.run(arguments);
        } catch (RuntimeException e) {
            throw StartFailure.explain(e);
        }
    }

    /** As {@link #start}, for a main method: a failure prints its sentence and ends the process. */
    @SuppressWarnings("SystemExitOutsideMain")
    public static void run(Role role, Class<?> configuration, String... arguments) {
        try {
            int port = port(start(role, configuration, arguments));
            LoggerFactory.getLogger(ServiceRunner.class).info("The {} service listens on port {}", role, port);
        } catch (FreshetException e) {
            System.err.println(e.hint() == null ? e.detail() : e.detail() + ". " + e.hint());
            System.exit(1);
        }
    }

    /**
     * Closes an application, but waits only a while beyond its grace period. All that matters is durable, and its leases
     * end with its connections, so nothing that hangs is worth keeping the process for.
     */
    public static void stop(ConfigurableApplicationContext context) throws InterruptedException {
        Duration patience = context.getBean(Limits.class).shutdownGrace().plus(CLOSING_TIME);
        Thread closing = new Thread(context::close, "closing");
        closing.setDaemon(true);
        closing.start();
        closing.join(patience.toMillis());
        if (closing.isAlive()) {
            Exception where = new TimeoutException("still closing");
            where.setStackTrace(closing.getStackTrace());
            LoggerFactory.getLogger(ServiceRunner.class)
                    .warn(
                            "The services have not stopped in {} s, and are left as they are",
                            patience.toSeconds(),
                            where);
        }
    }

    /** The port on which a started application listens. */
    public static int port(ConfigurableApplicationContext context) {
        return Objects.requireNonNull(((WebServerApplicationContext) context).getWebServer())
                .getPort();
    }

    private static Class<?>[] sources(Role role, Class<?> configuration) {
        List<Class<?>> sources =
                new ArrayList<>(List.of(configuration, SharedConfiguration.class, SecurityConfiguration.class));
        if (role != Role.GATEWAY) {
            sources.add(MemoryConfiguration.class);
            sources.add(StoreConfiguration.class);
        }
        return sources.toArray(Class<?>[]::new);
    }

    private static Properties defaults(Role role) {
        Properties defaults;
        try {
            defaults = PropertiesLoaderUtils.loadProperties(
                    new ClassPathResource("defaults.properties", ServiceRunner.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        defaults.setProperty("spring.application.name", "freshet-" + role);
        defaults.setProperty("management.metrics.tags.role", role.toString());
        defaults.setProperty("spring.config.name", role.configurationNames());
        defaults.setProperty("freshet.port", String.valueOf(role.defaultPort()));
        return defaults;
    }

    /** Binds the settings before any bean is made, so that a bad one fails at once and starts nothing. */
    private static void configure(ConfigurableApplicationContext context, Role role) {
        context.getEnvironment()
                .getPropertySources()
                .addFirst(
                        new MapPropertySource("role", Map.of(RoleAutoConfigurationFilter.ROLE_PROPERTY, role.name())));
        context.getBeanFactory().registerSingleton("role", role);
        SecuritySettings security = SecuritySettings.bind(Binder.get(context.getEnvironment()), role);
        context.getBeanFactory().registerSingleton("securitySettings", security);
        context.getEnvironment()
                .getPropertySources()
                .addLast(new MapPropertySource("tls", security.tls().properties()));
        Settings settings = Binder.get(context.getEnvironment()).bindOrCreate("freshet", Settings.class);
        context.getBeanFactory().registerSingleton("settings", settings);
        Limits limits = Binder.get(context.getEnvironment()).bindOrCreate(Limits.PREFIX, Limits.class);
        context.getBeanFactory().registerSingleton("limits", limits);
    }

    /**
     * Spring's start-up hooks, less those that only cost time. Spring Cloud's run in every role, and one of them asks
     * DNS for this machine's name. The preinitializer warms up libraries that we do not use.
     */
    private static List<ApplicationListener<?>> listeners(SpringApplication application) {
        EnvironmentPostProcessorsFactory all =
                EnvironmentPostProcessorsFactory.fromSpringFactories(application.getClassLoader());
        List<ApplicationListener<?>> listeners = new ArrayList<>(application.getListeners());
        listeners.removeIf(
                listener -> isSpringCloud(listener) || listener instanceof EnvironmentPostProcessorApplicationListener);
        listeners.removeIf(listener -> listener.getClass().getSimpleName().startsWith("BackgroundPreinitializing"));
        listeners.add(EnvironmentPostProcessorApplicationListener.with(
                (logs, bootstrap) -> all.getEnvironmentPostProcessors(logs, bootstrap).stream()
                        .filter(processor -> !isSpringCloud(processor))
                        .toList()));
        listeners.add(new LogFormat.Listener());
        return listeners;
    }

    private static boolean isSpringCloud(Object hook) {
        return hook.getClass().getName().startsWith("org.springframework.cloud.");
    }
}
