package dev.freshet.service.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.testkit.TestIssuer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;

class IssuedTokensTest {
    private static final String ADMIN = "'sub':'deploy','roles':['admin']";

    private final TestIssuer issuer = new TestIssuer();
    private final MovingClock clock = new MovingClock();
    private final Instant tomorrow = clock.instant().plus(Duration.ofDays(1));
    private final IssuedTokens tokens = tokens(Map.of());

    @AfterEach
    void stop() {
        issuer.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'roles':['reader','admin']                          | name-claim=sub                 | ADMIN  | [*]
            'roles':['reader'],'freshet_read':['sales.*','a']   | read=b                         | READER | [a, sales.*]
            'roles':'reader','freshet_read':'b a'               | name-claim=sub                 | READER | [a, b]
            'roles':['reader']                                  | name-claim=sub                 | READER | []
            'roles':['reader']                                  | read=b                         | READER | [b]
            'roles':['reader'],'freshet_read':[]                | read=*                         | READER | []
            'roles':['reader'],'freshet_read':true              | read=*                         | READER | []
            'roles':['admin','reader']                          | admin-role=freshet-admin       | READER | []
            'scope':'openid admin'                              | roles-claim=scope              | ADMIN  | [*]
            'realm_access':{'roles':['admin']}                  | roles-claim=realm_access.roles | ADMIN  | [*]
            'https://a.example/r':['admin']                     | roles-claim=https://a.example/r | ADMIN | [*]
            """)
    void claimsGiveTheRoleAndTheGrants(String claims, String setting, Caller.Kind kind, String grants) {
        String[] parts = setting.split("=", 2);

        Caller caller = tokens(Map.of(parts[0], parts[1]))
                .holderOf(issuer.token(tomorrow, "'sub':'bi'," + claims))
                .block();

        assertThat(caller.name()).isEqualTo("bi");
        assertThat(caller.kind()).isEqualTo(kind);
        assertThat(caller.grants()).hasToString(grants);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'iss':'$/','aud':'freshet','exp':2e9,'sub':'a'                  | UNAUTHENTICATED | another issuer
            'iss':'$','aud':['other'],'exp':2e9,'sub':'a'                   | UNAUTHENTICATED | audience freshet
            'iss':'$','exp':2e9,'sub':'a'                                   | UNAUTHENTICATED | audience freshet
            'iss':'$','aud':'freshet','sub':'a'                             | UNAUTHENTICATED | no expiry
            'iss':'$','aud':'freshet','exp':1e9,'sub':'a','roles':['admin'] | UNAUTHENTICATED | has expired
            'iss':'$','aud':'freshet','exp':2e9,'nbf':1.99e9,'sub':'a'      | UNAUTHENTICATED | not valid yet
            'iss':'$','aud':'freshet','exp':2e9                             | UNAUTHENTICATED | needs the claim sub
            'iss':'$','aud':'freshet','exp':2e9,'sub':'a\\nb'               | UNAUTHENTICATED | as one line
            'iss':'$','aud':'freshet','exp':2e9,'sub':'a','roles':['Admin'] | FORBIDDEN       | neither admin nor reader
            'iss':'$','aud':'freshet','exp':2e9,'sub':'a','roles':'reader','freshet_read':'a*' | FORBIDDEN | freshet_read must list
            """)
    void aSignedTokenIsRefusedWithItsFault(String claims, ErrorCode code, String fault) {
        FreshetException refusal = refusal(issuer.sign("{" + claims.replace("$", issuer.url()) + "}"));

        assertThat(refusal.code()).isEqualTo(code);
        assertThat(refusal.detail()).contains(fault);
    }

    @Test
    void whatTheIssuerDidNotSignIsNobodys() throws Exception {
        String[] reader =
                issuer.token(tomorrow, "'sub':'bi','roles':['reader']").split("\\.", -1);
        String admin = issuer.token(tomorrow, ADMIN).split("\\.", -1)[1];
        try (TestIssuer other = new TestIssuer()) {
            assertThat(List.of(
                            reader[0] + "." + admin + "." + reader[2],
                            TestIssuer.part("{'alg':'none'}") + "." + admin + ".",
                            TestIssuer.part("{'alg':'HS256'}") + "." + admin + "." + reader[2],
                            other.token(tomorrow, ADMIN),
                            TestIssuer.part("null") + "." + admin + "." + reader[2],
                            "a.b.c.d.e",
                            "0123456789abcdef"))
                    .allSatisfy(token ->
                            assertThat(tokens.holderOf(token).blockOptional()).isEmpty());
            assertThat(other.requestCount()).isZero();
        }
    }

    @Test
    void aRememberedTokenStillExpires() {
        String token = issuer.token(clock.instant(), ADMIN);
        assertThat(tokens.holderOf(token).block().expires())
                .isEqualTo(clock.instant().plusSeconds(30));

        clock.advance(Duration.ofSeconds(30));

        assertThat(refusal(token)).hasMessage("the token has expired");
    }

    @Test
    void aNewKeyIsFetchedButUnknownKeysDoNotFloodTheIssuer() {
        assertThat(isAccepted(issuer.token(tomorrow, ADMIN))).isTrue();
        int requests = issuer.requestCount();
        issuer.replaceKey("RSA");
        String token = issuer.token(tomorrow, ADMIN);

        assertThat(isAccepted(token)).isFalse();
        assertThat(issuer.requestCount()).isEqualTo(requests);
        clock.advance(Duration.ofSeconds(10));
        assertThat(isAccepted(token)).isTrue();
    }

    @Test
    void aWithdrawnKeyStopsServing() {
        Iterator<String> old = Stream.generate(() -> issuer.token(tomorrow, ADMIN))
                .limit(600)
                .toList()
                .iterator();
        assertThat(isAccepted(old.next())).isTrue();
        issuer.replaceKey("EC");

        clock.advance(Duration.ofMinutes(6));

        await().atMost(Duration.ofMinutes(1)).until(() -> !isAccepted(old.next()));
    }

    @Test
    void keysOutlastAnOutageByAnHour() {
        issuer.setDown(true);
        assertThat(refusal(issuer.token(tomorrow, ADMIN)).code()).isEqualTo(ErrorCode.SERVICE_UNAVAILABLE);
        issuer.setDown(false);
        clock.advance(Duration.ofSeconds(10));
        assertThat(isAccepted(issuer.token(tomorrow, ADMIN))).isTrue();

        issuer.setDown(true);
        clock.advance(Duration.ofMinutes(59));
        assertThat(isAccepted(issuer.token(tomorrow, ADMIN))).isTrue();
        clock.advance(Duration.ofMinutes(2));
        assertThat(refusal(issuer.token(tomorrow, ADMIN)).code()).isEqualTo(ErrorCode.SERVICE_UNAVAILABLE);
    }

    @Test
    void theKeysOfAnIssuerByAnotherNameAreNotTaken() {
        IssuedTokens misnamed = tokens(Map.of("issuer", issuer.url() + "/"));

        assertThatThrownBy(
                        () -> misnamed.holderOf(issuer.token(tomorrow, ADMIN)).block())
                .hasMessageContaining("keys cannot be fetched");
    }

    @Test
    void aGivenUrlOfTheKeysNeedsNoDiscovery() {
        IssuedTokens direct = tokens(Map.of("jwks-url", issuer.url() + "/keys"));

        assertThat(direct.holderOf(issuer.token(tomorrow, ADMIN)).blockOptional())
                .isPresent();
        assertThat(issuer.requestCount()).isEqualTo(1);
    }

    private boolean isAccepted(String token) {
        return tokens.holderOf(token).blockOptional().isPresent();
    }

    private FreshetException refusal(String token) {
        return catchThrowableOfType(
                FreshetException.class, () -> tokens.holderOf(token).block());
    }

    private IssuedTokens tokens(Map<String, String> settings) {
        Map<String, String> all =
                new HashMap<>(Map.of("oidc.issuer", issuer.url(), "oidc.audience", TestIssuer.AUDIENCE));
        settings.forEach((name, value) -> all.put("oidc." + name, value));
        WebClient http = WebClient.builder()
                .clientConnector(new JdkClientHttpConnector())
                .build();
        return new IssuedTokens(
                new Binder(new MapConfigurationPropertySource(all)).bindOrCreate("oidc", SecuritySettings.Oidc.class),
                http,
                clock);
    }
}
