package dev.freshet.service.meters;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MetersTest {
    private static final Series MEMORY = Metric.VIEW_MEMORY_BYTES.of("revenue");
    private static final Series OUTPUT = Metric.VIEW_OUTPUT_UPDATES.of("revenue");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Meters meters = new Meters(registry);

    @Test
    void overlappingScopesShareASeriesUntilTheLastEnds() {
        Meters.Scope older = meters.open();
        Meters.Scope newer = meters.open();
        older.set(MEMORY, 100);
        older.add(OUTPUT, 1);
        newer.set(MEMORY, 20);
        newer.add(OUTPUT, 2);
        assertThat(samples()).contains("freshet_view_memory_bytes{relation=\"revenue\"} 120.0");

        older.close();
        assertThat(samples())
                .containsExactly(
                        "freshet_view_memory_bytes{relation=\"revenue\"} 20.0",
                        "freshet_view_output_updates_total{relation=\"revenue\"} 3.0");

        newer.close();
        newer.add(OUTPUT, 1);
        assertThat(samples()).isEmpty();
    }

    @Test
    void aNameThatGoesTakesOnlyItsOwnSeries() {
        Meters.Scope scope = meters.open();
        scope.add(OUTPUT, 1);
        scope.add(Metric.VIEW_OUTPUT_UPDATES.of("dropped"), 1);
        scope.set(Metric.FEED_SUBSCRIBERS.of(), 7);

        scope.retain("relation", Set.of("revenue"));

        assertThat(samples())
                .containsExactly(
                        "freshet_feed_subscribers 7.0", "freshet_view_output_updates_total{relation=\"revenue\"} 1.0");
    }

    @Test
    void aStatusLeavesWhenAnotherComes() {
        Meters.Scope scope = meters.open();
        scope.replace(Map.of(Metric.SOURCE_STATUS.of("a \"b\"\n", "starting"), 1.0));
        scope.replace(Map.of(Metric.SOURCE_STATUS.of("a \"b\"\n", "running"), 1.0));

        assertThat(samples())
                .containsExactly("freshet_source_status{source=\"a \\\"b\\\"\\n\",status=\"running\"} 1.0");
    }

    @Test
    void aClockThatIsAheadGivesAnAgeOfZero() {
        meters.open().recordSince(Metric.VIEW_FRESHNESS.of("revenue"), Long.MAX_VALUE);

        assertThat(samples()).contains("freshet_view_freshness_seconds_bucket{relation=\"revenue\",le=\"0.001\"} 1");
    }

    @Test
    void theManualListsEveryMetricAsItIsScraped() throws IOException {
        Meters.Scope scope = meters.open();
        Arrays.stream(Metric.values()).forEach(metric -> scope.declare(new Series(metric, metric.labels())));
        String scraped = registry.scrape();
        List<String> listed = Pattern.compile("(?m)^\\| `(freshet_\\w+)` \\|([^|]*)\\|")
                .matcher(Files.readString(Path.of("../../docs/monitoring.md")))
                .results()
                .map(row -> row.group(1) + " " + row.group(2).replace("`", "").strip())
                .toList();

        assertThat(Metric.values())
                .allSatisfy(metric -> assertThat(scraped).contains("# TYPE " + metric.prometheusName() + " "))
                .extracting(metric -> metric.prometheusName() + " " + String.join(", ", metric.labels()))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    private List<String> samples() {
        return registry.scrape().lines().filter(line -> !line.startsWith("#")).toList();
    }
}
