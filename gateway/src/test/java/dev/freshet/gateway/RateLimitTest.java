package dev.freshet.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import io.github.bucket4j.TimeMeter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class RateLimitTest {
    private static final AtomicLong NANOS = new AtomicLong();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** It has no routes, so a request that is let through gets 404. */
    @Configuration(proxyBeanMethods = false)
    static class TwoASecond {
        @Bean
        RateLimit rateLimit() {
            return new RateLimit(2, new TimeMeter() {
                @Override
                public long currentTimeNanos() {
                    return NANOS.get();
                }

                @Override
                public boolean isWallClockBased() {
                    return false;
                }
            });
        }
    }

    @Test
    void refusesAClientUntilItsAllowanceHasGrownButNeverAProbe() {
        try (ConfigurableApplicationContext server =
                ServiceRunner.start(Role.GATEWAY, TwoASecond.class, "--freshet.port=0")) {
            assertThat(get(server, "/v1/a").statusCode()).isEqualTo(404);
            assertThat(get(server, "/v1/b").statusCode()).isEqualTo(404);

            HttpResponse<String> refused = get(server, "/v1/c");
            assertThat(refused.statusCode()).isEqualTo(429);
            assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
            assertThat(refused.body()).contains("too_busy", "freshet.limits.rate");
            assertThat(get(server, "/actuator/health/liveness").statusCode()).isEqualTo(200);

            NANOS.addAndGet(Duration.ofMillis(500).toNanos());
            assertThat(get(server, "/v1/d").statusCode()).isEqualTo(404);
            assertThat(get(server, "/v1/e").statusCode()).isEqualTo(429);
        }
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext server, String path) {
        URI url = URI.create("http://127.0.0.1:" + ServiceRunner.port(server) + path);
        return HTTP.sendAsync(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
