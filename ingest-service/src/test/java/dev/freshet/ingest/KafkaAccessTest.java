package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.kafka.KafkaConnector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.Certificate;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A broker with TLS, SASL and access lists, whose users may do nothing but read one topic. */
class KafkaAccessTest {
    private static final String PASSWORD = "s3cret \"with\" \\ é; $x";
    private static final Map<String, Certificate> CERTIFICATES = new HashMap<>();

    private static TestKafka kafka;
    private static KafkaTopic topic;
    private static KafkaTopic onlySeen;
    private static KafkaTopic hidden;
    private static RunningIngest ingest;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        for (String name : List.of("broker", "client")) {
            CERTIFICATES.put(name, Certificate.make(folder, name, "ip:127.0.0.1"));
        }
        kafka = TestKafka.start(settings(), Map.of("TLS", "SSL", "LOGIN", "SASL_PLAINTEXT", "BOTH", "SASL_SSL"));
        for (ScramMechanism mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
            kafka.admin()
                    .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            "reader", new ScramCredentialInfo(mechanism, 4096), PASSWORD)))
                    .all()
                    .get();
        }
        topic = kafka.newTopic(1);
        onlySeen = kafka.newTopic(1);
        kafka.admin()
                .createAcls(List.of(allow(topic, AclOperation.READ), allow(onlySeen, AclOperation.DESCRIBE)))
                .all()
                .get();
        // Once the broker has this topic, it has all that came before.
        hidden = kafka.newTopic(1);
        topic.send("a", "1");
        ingest = new RunningIngest();
    }

    @AfterAll
    static void stop() {
        ingest.close();
        kafka.close();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(textBlock = """
            TLS,   security_protocol=ssl ssl_ca=broker ssl_certificate=client ssl_key=client
            LOGIN, security_protocol=sasl_plaintext username=reader
            LOGIN, security_protocol=SASL_PLAINTEXT username=reader sasl_mechanism=SCRAM-SHA-256
            BOTH,  security_protocol=sasl_ssl ssl_ca=broker username=reader sasl_mechanism=scram-sha-512
            """)
    void readsATopicWithNoOtherRight(String listener, String options) {
        Source source = ingest.createSource(SourceKind.KAFKA, endpoint(listener, options));
        Mirror mirror = ingest.follow(source, table(topic));

        assertThat(ingest.awaitSnapshot(mirror).loadedRows()).isEqualTo(1);
        ingest.awaitUpstream(source, RunningIngest.PATIENCE);
        ingest.drop(source);
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', textBlock = """
            LOGIN | security_protocol=sasl_plaintext username=other                             | UPSTREAM_AUTHENTICATION | refused the login
            LOGIN | security_protocol=sasl_plaintext username=other sasl_mechanism=scram-sha-256 | UPSTREAM_AUTHENTICATION | invalid credentials
            BOTH  | security_protocol=sasl_ssl username=reader                                  | UPSTREAM_AUTHENTICATION | certification path
            BOTH  | security_protocol=sasl_ssl username=reader ssl_ca=client                    | UPSTREAM_AUTHENTICATION | TLS with
            TLS   | security_protocol=ssl ssl_ca=broker                                         | UPSTREAM_AUTHENTICATION | TLS with
            TLS   | security_protocol=plaintext                                                 | UPSTREAM_CONFIGURATION  | takes only TLS
            TLS   | security_protocol=ssl ssl_ca=/etc/ca.pem                                    | INVALID_PARAMETER       | ssl_ca must be PEM text
            TLS   | security_protocol=ssl ssl_certificate=client ssl_key=garbled                | INVALID_PARAMETER       | cannot be read
            TLS   | security_protocol=ssl ssl_key=client                                        | INVALID_PARAMETER       | must be given together
            TLS   | ssl_ca=broker                                                               | INVALID_PARAMETER       | need security_protocol 'ssl'
            TLS   | security_protocol=tls                                                       | INVALID_PARAMETER       | security_protocol must be one of
            LOGIN | username=reader                                                             | INVALID_PARAMETER       | need security_protocol 'sasl_ssl'
            LOGIN | security_protocol=sasl_plaintext                                            | INVALID_PARAMETER       | needs a username
            LOGIN | security_protocol=sasl_plaintext username=reader sasl_mechanism=gssapi      | INVALID_PARAMETER       | sasl_mechanism must be one of
            """)
    void saysWhatIsWrongWithoutASecret(String listener, String options, ErrorCode code, String detail) {
        FreshetException refusal = refusal(endpoint(listener, options), topic);

        assertThat(refusal.detail()).contains(detail).doesNotContain("s3cret", "KEY--");
        assertThat(refusal.code()).isEqualTo(code);
        assertThat(refusal).hasNoCause();
    }

    @Test
    void refusesACertificateForAnotherName() {
        Endpoint right = endpoint("BOTH", "security_protocol=sasl_ssl username=reader ssl_ca=broker");
        Endpoint misnamed = new Endpoint("localhost:" + kafka.port("BOTH"), PASSWORD, right.options());

        assertThat(refusal(misnamed, topic).detail()).contains("TLS with", "localhost found");
    }

    @Test
    void aTopicThatCannotBeReadIsRefusedOrLeftOut() {
        Endpoint reader = endpoint("LOGIN", "security_protocol=sasl_plaintext username=reader");
        for (KafkaTopic forbidden : List.of(onlySeen, hidden)) {
            assertThat(refusal(reader, forbidden).detail())
                    .endsWith("does not let this user read topic \"" + forbidden.name() + "\"");
        }

        Description all = new KafkaConnector().describe(reader, null, null).block();
        assertThat(all.tables()).extracting(UpstreamTable::name).containsExactly(topic.name());
        assertThat(all.notices()).singleElement().asString().contains(onlySeen.name());
    }

    @Test
    void losingTheRightToOneTopicFailsTheSourceUntilItIsBackOrTheTopicIsDropped() throws Exception {
        KafkaTopic revoked = kafka.newTopic(1);
        AclBinding right = allow(revoked, AclOperation.READ);
        kafka.admin().createAcls(List.of(right)).all().get();
        Endpoint reader = endpoint("LOGIN", "security_protocol=sasl_plaintext username=reader");
        RunningIngest.eventually().until(() -> refusal(reader, revoked) == null);
        Source source = ingest.createSource(SourceKind.KAFKA, reader);
        Mirror kept = ingest.follow(source, table(topic));
        Mirror lost = ingest.follow(source, table(revoked));
        ingest.awaitSnapshot(kept);
        ingest.awaitSnapshot(lost);

        revoke(right, source);
        revoked.send("meanwhile", "1");
        kafka.admin().createAcls(List.of(right)).all().get();
        ingest.awaitStatus(source, status -> status.failure() == null);
        ingest.contents(lost).assertHasRows(1);

        revoke(right, source);
        ingest.change(catalog -> catalog.without(lost.id()));
        ingest.awaitStatus(source, status -> status.failure() == null);
        ingest.contents(kept).assertHasRows(1);
        ingest.drop(source);
    }

    @Test
    void anotherClusterStopsTheSourceUntilTheAddressIsPutRight() {
        KafkaTopic elsewhere = TestKafka.shared().newTopic(1);
        Source source = ingest.createSource(
                SourceKind.KAFKA, new Endpoint(TestKafka.shared().address(), null));
        Mirror mirror = ingest.follow(source, table(elsewhere));
        ingest.awaitSnapshot(mirror);

        ingest.change(catalog -> catalog.with(
                new Source(source.id(), source.name(), source.kind(), kafka.address(), false, source.options())));
        assertThat(ingest.awaitStatus(source, status -> status.failure() != null)
                        .failure()
                        .detail())
                .contains("the address leads to Kafka cluster");
        elsewhere.send("meanwhile", "1");
        ingest.change(catalog -> catalog.with(source));

        ingest.contents(mirror).assertHasRows(1);
        ingest.drop(source);
    }

    @Test
    @Tag("long")
    void aSourceGoesOnAfterItsBrokerHasCrashed() {
        KafkaTopic crashing = kafka.newTopic(2);
        crashing.send("before", "1");
        Source source = ingest.createSource(SourceKind.KAFKA, new Endpoint(kafka.address(), null));
        Mirror mirror = ingest.follow(source, table(crashing));
        ingest.awaitSnapshot(mirror);
        crashing.send("streamed", "1");

        kafka.kill();
        assertThat(ingest.awaitStatus(source, status -> status.failure() != null)
                        .failure()
                        .code())
                .isEqualTo(ErrorCode.UPSTREAM_UNREACHABLE);
        assertThat(refusal(new Endpoint(kafka.address(), null), crashing).detail())
                .contains("Connection refused");
        kafka.restart();
        crashing.send("after", "1");

        ingest.contents(mirror).assertHasRows(3);
        ingest.drop(source);
    }

    /** Waits for the source to fail and name the topic. */
    private static void revoke(AclBinding right, Source source) throws Exception {
        kafka.admin().deleteAcls(List.of(right.toFilter())).all().get();
        String complaint =
                "does not let this user read topic \"" + right.pattern().name() + "\"";
        ingest.awaitStatus(
                source,
                status -> status.failure() != null && status.failure().detail().endsWith(complaint));
    }

    private static FreshetException refusal(Endpoint endpoint, KafkaTopic asked) {
        return catchThrowableOfType(
                FreshetException.class,
                () -> new KafkaConnector()
                        .describe(endpoint, List.of(table(asked)), null)
                        .block());
    }

    private static TableName table(KafkaTopic of) {
        return new TableName(null, of.name(), Decoding.DEFAULT);
    }

    /** A value that names a certificate stands for its text or its key. A user comes with the password. */
    private static Endpoint endpoint(String listener, String written) {
        Map<String, String> options = new HashMap<>();
        for (String option : written.split(" ", -1)) {
            String[] parts = option.split("=", 2);
            Certificate named = CERTIFICATES.get(parts[1]);
            options.put(parts[0], named == null ? parts[1] : parts[0].equals("ssl_key") ? named.key() : named.text());
        }
        options.replace("ssl_key", "garbled", "-----BEGIN PRIVATE KEY-----\ns3cretAA\n-----END PRIVATE KEY-----\n");
        return new Endpoint(
                "127.0.0.1:" + kafka.port(listener), options.containsKey("username") ? PASSWORD : null, options);
    }

    private static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS",
                "ssl.keystore.type", "PEM",
                "ssl.keystore.key", CERTIFICATES.get("broker").key(),
                "ssl.keystore.certificate.chain", CERTIFICATES.get("broker").text(),
                "ssl.truststore.type", "PEM",
                "ssl.truststore.certificates", CERTIFICATES.get("client").text(),
                "listener.name.tls.ssl.client.auth", "required",
                "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512"));
        String quoted = PASSWORD.replace("\\", "\\\\").replace("\"", "\\\"");
        for (String prefix : List.of("listener.name.login.", "listener.name.both.")) {
            settings.put(
                    prefix + "plain.sasl.jaas.config",
                    PlainLoginModule.class.getName() + " required user_reader=\"" + quoted + "\";");
            for (String scram : List.of("scram-sha-256", "scram-sha-512")) {
                settings.put(prefix + scram + ".sasl.jaas.config", ScramLoginModule.class.getName() + " required;");
            }
        }
        return settings;
    }

    private static AclBinding allow(KafkaTopic on, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, on.name(), PatternType.LITERAL),
                new AccessControlEntry("User:*", "*", operation, AclPermissionType.ALLOW));
    }
}
