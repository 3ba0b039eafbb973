package dev.freshet.service.run;

import dev.freshet.service.settings.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** All roles run from one class path, so this keeps from each the auto-configuration that belongs to another. */
final class RoleAutoConfigurationFilter implements AutoConfigurationImportFilter, EnvironmentAware {
    static final String ROLE_PROPERTY = "freshet.role";

    private static final List<String> NEVER = List.of(
            "org.springframework.cloud.",
            "org.springframework.boot.actuate.autoconfigure.endpoint.jackson.Jackson2",
            "org.springframework.boot.flyway.",
            "org.springframework.boot.r2dbc.",
            "org.springframework.boot.restclient.",
            "org.springframework.boot.http.client.",
            "org.springframework.boot.http.converter.",
            "org.springframework.boot.webflux.autoconfigure.error.");

    private Role role = Role.ALL;

    @Override
    public void setEnvironment(Environment environment) {
        role = environment.getProperty(ROLE_PROPERTY, Role.class, Role.ALL);
    }

    @Override
    public boolean[] match(@Nullable String[] classNames, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[classNames.length];
        for (int i = 0; i < classNames.length; i++) {
            String className = classNames[i];
            matches[i] = className != null && applies(className);
        }
        return matches;
    }

    private boolean applies(String className) {
        if (className.startsWith("org.springframework.cloud.gateway.config.GatewayAutoConfiguration")
                || className.startsWith("org.springframework.boot.validation.")) {
            return role == Role.GATEWAY;
        }
        return NEVER.stream().noneMatch(className::startsWith);
    }
}
