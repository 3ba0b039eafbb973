package dev.freshet.launcher.server;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.run.LogFormat;
import dev.freshet.service.security.SecuritySettings;
import dev.freshet.service.settings.BadValue;
import dev.freshet.service.settings.FlinkSettings;
import dev.freshet.service.settings.MemorySettings;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.S3Settings;
import dev.freshet.service.settings.Settings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.support.SpringApplicationJsonEnvironmentPostProcessor;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/**
 * The role and settings as Spring will find them. They are read ahead of it because they say which application to
 * start and whether it needs an embedded store, and so that a bad one is refused before any file is made.
 */
record Launch(Role role, Settings settings, SecuritySettings security, LogFormat logFormat) {
    static Launch of(Map<String, String> properties) {
        try {
            StandardEnvironment environment = new StandardEnvironment();
            environment.getPropertySources().addFirst(new MapPropertySource("options", new HashMap<>(properties)));
            ConfigurationPropertySources.attach(environment);
            new SpringApplicationJsonEnvironmentPostProcessor()
                    .postProcessEnvironment(environment, new SpringApplication());
            Map<String, Object> defaults =
                    Map.of("spring.config.name", roleIn(environment).configurationNames());
            environment.getPropertySources().addLast(new MapPropertySource("defaults", defaults));
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
            Role role = roleIn(environment);
            Binder binder = Binder.get(environment);
            S3Settings.bind(binder);
            FlinkSettings.bind(binder);
            MemorySettings.bind(binder);
            return new Launch(
                    role,
                    binder.bindOrCreate("freshet", Settings.class),
                    SecuritySettings.bind(binder, role),
                    LogFormat.of(environment));
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    boolean needsEmbeddedStore() {
        String store = settings.store();
        return role == Role.ALL && (store == null || store.isBlank());
    }

    private static Role roleIn(StandardEnvironment environment) {
        String name = environment.getProperty("freshet.role", "all");
        return Arrays.stream(Role.values())
                .filter(role -> role.toString().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new FreshetException(
                        ErrorCode.INVALID_PARAMETER,
                        "the role must be one of " + Arrays.toString(Role.values()) + ", not " + name));
    }

    private static FreshetException explain(RuntimeException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof FreshetException explained) {
            return explained;
        }
        return failure instanceof BindException binding
                ? BadValue.explain(binding)
                : new FreshetException(
                        ErrorCode.INVALID_PARAMETER, "cannot read the settings: " + failure.getMessage());
    }
}
