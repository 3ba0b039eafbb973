package dev.freshet.launcher.deploy;

import static dev.freshet.launcher.deploy.Release.CHART;
import static dev.freshet.launcher.deploy.Release.ROLES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ChartTest {
    private static Release least;
    private static Release most;

    @BeforeAll
    static void render() {
        least = Release.of("least");
        most = Release.of("most");
    }

    @ParameterizedTest
    @ValueSource(strings = {"least", "most"})
    void helmFindsNoFault(String values) {
        assertThat(Tool.run("helm", "lint", "--strict", CHART, Release.values(values))
                        .ok())
                .contains("0 chart(s) failed");
    }

    @Test
    void podsAreConfinedAndTheirArgumentsHoldNoSecret() {
        for (String role : ROLES) {
            assertThat(most.pod(role).at("/spec/securityContext/runAsNonRoot").asBoolean())
                    .isTrue();
            assertThat(most.pod(role).at("/spec/enableServiceLinks").asBoolean(true))
                    .isFalse();
            assertThat(most.container(role)
                            .at("/securityContext/readOnlyRootFilesystem")
                            .asBoolean())
                    .isTrue();
            assertThat(most.container(role).at("/resources/limits/memory").isString())
                    .isTrue();
            assertThat(most.pod(role).toString()).doesNotContain("a-test-", "postgresql://");
            assertThat(most.container(role).toString().contains("FRESHET_STORE"))
                    .isEqualTo(!role.equals("gateway"));
        }
        assertThat(least.all("Secret")).isEmpty();
        assertThat(least.container("query").findValues("secretKeyRef"))
                .extracting(reference -> reference.get("name").asString())
                .containsOnly("freshet-secrets");
    }

    @Test
    void everyServiceThatHasTheStoreIsToldOfS3() {
        Release release = Release.of(
                "most",
                "--set=s3.url=s3://shop/freshet,s3.endpoint=http://s3:8333,s3.region=eu,s3.pathStyle=false,s3.keep=7d",
                "--set=secrets.s3AccessKey=a-test-id,secrets.s3SecretKey=a-test-secret");

        for (String role : List.of("query", "catalog", "ingest", "transform")) {
            assertThat(Release.texts(release.container(role).get("args")))
                    .contains(
                            "--blobs=s3://shop/freshet",
                            "--freshet.s3.endpoint=http://s3:8333",
                            "--freshet.s3.region=eu",
                            "--freshet.s3.path-style=false",
                            "--freshet.s3.keep=7d");
            assertThat(release.container(role).toString())
                    .contains("FRESHET_S3_ACCESS_KEY", "FRESHET_S3_SECRET_KEY")
                    .doesNotContain("a-test-");
            assertThat(release.ofRole("NetworkPolicy", role).at("/spec/policyTypes"))
                    .hasToString("[\"Ingress\"]");
        }
        assertThat(release.named("Secret", "shop-freshet").get("data").propertyNames())
                .contains("s3-access-key", "s3-secret-key");
        assertThat(List.of(release.container("gateway"), most.container("query")))
                .allSatisfy(container -> assertThat(container.toString()).doesNotContainIgnoringCase("s3"));
        assertThat(Release.of("least", "--set=s3.url=s3://shop,s3.keys=false")
                        .container("query")
                        .toString())
                .contains("--blobs=s3://shop")
                .doesNotContain("FRESHET_S3", "--freshet.s3");
    }

    @Test
    void onlyTheServicesThatCallFlinkAreToldItsAddress() {
        Release release = Release.of("least", "--set=flink.url=http://flink:8081");

        assertThat(ROLES)
                .filteredOn(role ->
                        Release.texts(release.container(role).get("args")).contains("--flink-url=http://flink:8081"))
                .containsExactlyInAnyOrder("catalog", "query");
    }

    @Test
    void aChangedSecretReplacesThePods() {
        Release changed = Release.of("most", "--set=secrets.adminToken=another-token-for-the-admin");

        assertThat(ROLES).allSatisfy(role -> assertThat(changed.pod(role)).isNotEqualTo(most.pod(role)));
    }

    @Test
    void aServiceAdmitsExactlyThoseThatAreToldItsAddress() {
        for (String role : ROLES) {
            JsonNode policy = least.ofRole("NetworkPolicy", role).get("spec");
            List<String> callers = ROLES.stream()
                    .filter(caller -> Release.texts(least.container(caller).get("args")).stream()
                            .filter(argument -> argument.startsWith("--" + role + "-url="))
                            .anyMatch(
                                    argument -> least.behind(URI.create(argument.substring(argument.indexOf('=') + 1)))
                                            .equals(role)))
                    .toList();

            assertThat(least.selected(policy.at("/podSelector/matchLabels"))).containsExactly(role);
            assertThat(policy.at("/ingress/0/ports/0/port"))
                    .isEqualTo(least.container(role).at("/ports/0/containerPort"));
            assertThat(policy.at("/ingress/0/from")
                            .valueStream()
                            .flatMap(peer -> least.selected(peer.at("/podSelector/matchLabels")).stream()))
                    .containsExactlyInAnyOrderElementsOf(callers);
            // With no peers, a rule admits everyone.
            assertThat(policy.at("/ingress/0/from").isEmpty()).isEqualTo(role.equals("gateway"));
        }
        assertThat(most.ofRole("NetworkPolicy", "gateway")
                        .at("/spec/ingress/0/from")
                        .toString())
                .contains("shop", "monitoring");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gateway", "query"})
    void anAutoscalerOwnsTheReplicaCountAndABudgetGuardsThePods(String role) {
        String target = most.ofRole("HorizontalPodAutoscaler", role)
                .at("/spec/scaleTargetRef/name")
                .asString();

        assertThat(most.named("Deployment", target).get("spec").has("replicas")).isFalse();
        assertThat(least.ofRole("Deployment", role).at("/spec/replicas").asInt())
                .isEqualTo(2);
        assertThat(least.selected(least.ofRole("PodDisruptionBudget", role).at("/spec/selector/matchLabels")))
                .containsExactly(role);
    }

    @Test
    void aServiceOverridesTheCommonValuesForItselfAlone() {
        assertThat(most.pod("query").at("/metadata/labels").propertyNames()).contains("team", "size");
        assertThat(most.pod("transform").at("/metadata/labels").propertyNames())
                .contains("team")
                .doesNotContain("size");
        assertThat(most.container("query").has("lifecycle")).isFalse();
        assertThat(most.container("transform").has("lifecycle")).isTrue();
    }

    @Test
    void theLongestReleaseNameLeavesFiveValidServiceNames() {
        String rendered = Tool.run("helm", "template", "n".repeat(53), CHART, Release.values("least"))
                .ok();

        assertThat(new Release(Release.parse(rendered)).all("Service"))
                .extracting(service -> service.at("/metadata/name").asString())
                .hasSize(5)
                .doesNotHaveDuplicates()
                .allSatisfy(name -> assertThat(name).hasSizeLessThan(64));
    }

    @Test
    void theRulesPassTheirUnitTests() {
        assertThat(Tool.run("promtool", "test", "rules", CHART + "/rules/alerts.test.yaml")
                        .ok())
                .contains("SUCCESS");
    }

    @Test
    void theRenderedRulesSelectTheReleaseAndTakeItsThresholds(@TempDir Path folder) throws IOException {
        JsonNode rules = most.named("PrometheusRule", "shop-freshet").get("spec");
        Path file = Files.writeString(folder.resolve("rules.yaml"), rules.toString());
        String job = most.ofRole("ServiceMonitor", "query")
                .at("/spec/endpoints/0/relabelings/0/replacement")
                .asString();

        assertThat(Tool.run("promtool", "check", "rules", file.toString()).ok()).contains("8 rules found");
        assertThat(rules.findValuesAsString("expr"))
                .allSatisfy(expression ->
                        assertThat(expression).contains("job=\"" + job + "\"").doesNotContain("job=\"freshet\""))
                .filteredOn(expression -> expression.contains("retained_log"))
                .singleElement()
                .asString()
                .endsWith("> 20000000000");
    }

    @Test
    void theDashboardsArriveAsTheyAreWritten() throws IOException {
        JsonNode rendered = most.named("ConfigMap", "shop-freshet-dashboards").get("data");

        assertThat(rendered.propertyNames()).containsExactly("freshet-pipeline.json", "freshet-serving.json");
        for (String name : rendered.propertyNames()) {
            assertThat(rendered.get(name).asString().strip())
                    .isEqualTo(Files.readString(Tool.ROOT.resolve(CHART + "/dashboards/" + name))
                            .strip());
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            secrets.existing=                       | set secrets.existing, or secrets.store
            secrets.store=postgresql://db/freshet   | would be ignored
            secrets.adminToken=short                | adminToken
            auth.adminToken=false                   | without authentication
            auth.oidc.issuer=https://id.example     | audience
            auth.tokens.app.secretKeyRef.name=a     | key
            qeury.replicas=2                        | qeury
            query.replica=2                         | replica
            query.replicas=two                      | replicas
            ingest.autoscaling.enabled=true         | autoscaling
            settings.secret-key=visible             | secret-key
            settings.blobs=s3://shop                | blobs
            s3.url=shop/freshet                     | url
            flink.url=flink:8081                    | url
            secrets.s3SecretKey=unused              | would be ignored
            settings.log-format=xml                 | log-format
            alerts.thresholds.FreshetServiceDown=1  | FreshetServiceDown
            query.autoscaling.enabled=true,query.autoscaling.minReplicas=9 | above its maxReplicas
            """)
    void aMistakeIsRefusedByName(String setting, String named) {
        assertThat(Release.template("least", "--set=" + setting).refusal()).contains(named);
    }
}
