package dev.freshet.service.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.NestedExceptionUtils;

class SecuritySettingsTest {
    private static final String TOKEN = "hunter2-hunter2-hunter2";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALL     | host=0.0.0.0                                      | while no authentication is configured
            GATEWAY | host=:: secret-key=$                              | while no authentication is configured
            ALL     | host=0.0.0.0 admin-token=$ demo=true              | while no authentication is configured
            ALL     | host=0.0.0.0 metrics-token=$                      | while no authentication is configured
            QUERY   | host=0.0.0.0 admin-token=$                        | has no key by which to know the others
            ALL     | admin-token=                                      | admin-token must have at least 16 characters
            ALL     | admin-token=hunter2                               | admin-token must have at least 16 characters
            ALL     | admin-token=$!                                    | all of them letters, digits
            ALL     | admin-token=$ metrics-token=$                     | metrics-token is also the token of admin
            ALL     | auth.tokens.bi.read=*                             | tokens.bi.token must have
            ALL     | auth.tokens.bi.token=$                            | tokens.bi.read must list what the reader may read
            ALL     | auth.tokens.bi.token=$ auth.tokens.bi.read=s*     | tokens.bi.read must list relation
            ALL     | auth.tokens.bi.token=$ auth.tokens.bi.role=root   | tokens.bi.role must be admin or reader
            ALL     | auth.tokens.bi.role=admin auth.tokens.bi.read=a   | an admin cannot be limited
            ALL     | auth.oidc.audience=a                              | issuer must be an https:// URL
            ALL     | auth.oidc.issuer=http://id.example                | issuer must be an https:// URL
            ALL     | auth.oidc.issuer=https://id.example               | audience must be set
            ALL     | auth.oidc.issuer=https://id.example auth.oidc.jwks-url=http://id.example | jwks-url must be
            ALL     | cors.origins=*                                    | must not be * while no authentication
            ALL     | cors.origins=https://app.example/page             | with no path
            ALL     | cors.origins=null                                 | must list sites
            ALL     | tls.key=key.pem                                   | must be set together
            ALL     | tls.ca=missing.pem                                | missing.pem, which cannot be read
            ALL     | tls.ca=pom.xml                                    | holds no certificate
            ALL     | tls.ca=-----BEGIN$                                | and not its content
            """)
    void aBadSettingIsRefusedWithoutItsToken(Role role, String settings, String refusal) {
        assertThatThrownBy(() -> bind(role, settings))
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .isInstanceOf(FreshetException.class)
                        .hasMessageContaining(refusal)
                        .hasMessageNotContaining("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALL     | host=0.0.0.0 admin-token=$
            GATEWAY | host=:: auth.tokens.bi.token=$ auth.tokens.bi.read=*
            ALL     | host=0.0.0.0 auth.oidc.issuer=https://id.example auth.oidc.audience=a cors.origins=*
            INGEST  | host=0.0.0.0 secret-key=$
            """)
    void beyondLoopbackEveryCallerIsAskedForAToken(Role role, String settings) {
        SecuritySettings security = bind(role, settings);

        assertThat(security.requiresTokens(binder(settings).bindOrCreate("freshet", Settings.class)))
                .isTrue();
        assertThat(security + " " + security.auth()).doesNotContain("hunter2");
    }

    @Test
    void aTokenFromAFileMayEndWithALineBreak() {
        ConfiguredTokens tokens = ConfiguredTokens.of(bind(Role.ALL, "admin-token=$\r\n"));

        assertThat(tokens.holderOf(TOKEN)).map(Caller::name).contains("admin");
        assertThat(tokens.holderOf(TOKEN + "x")).isEmpty();
    }

    @Test
    void theDemoLeavesTheUsersTokensAndCertificateAside() {
        assertThat(bind(Role.ALL, "demo=true admin-token=$ tls.key=key.pem")).isEqualTo(bind(Role.ALL, "port=0"));
    }

    private static SecuritySettings bind(Role role, String settings) {
        return SecuritySettings.bind(binder(settings), role);
    }

    private static Binder binder(String settings) {
        Map<String, String> properties = new HashMap<>();
        for (String setting : settings.replace("$", TOKEN).split(" ", -1)) {
            properties.put("freshet." + setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return new Binder(new MapConfigurationPropertySource(properties));
    }
}
