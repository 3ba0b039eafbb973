package dev.freshet.service.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Arrays;
import java.util.Map;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

/** The setting {@code freshet.log-format}. */
public enum LogFormat {
    TEXT,
    /** One object a line, in the Elastic Common Schema. */
    JSON;

    public static LogFormat of(Environment environment) {
        String name = environment.getProperty("freshet.log-format", "text");
        return Arrays.stream(values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new FreshetException(
                        ErrorCode.INVALID_PARAMETER, "freshet.log-format must be text or json, not " + name));
    }

    /** Puts the setting in Spring's terms, after the properties files are read and before logging is set up. */
    static final class Listener implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
        @Override
        public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
            if (of(event.getEnvironment()) == JSON) {
                event.getEnvironment()
                        .getPropertySources()
                        .addLast(new MapPropertySource(
                                "log-format", Map.of("logging.structured.format.console", "ecs")));
            }
        }

        @Override
        public int getOrder() {
            return LoggingApplicationListener.DEFAULT_ORDER - 1;
        }
    }
}
