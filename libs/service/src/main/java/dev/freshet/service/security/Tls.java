package dev.freshet.service.security;

import static dev.freshet.service.security.SecuritySettings.invalid;

import dev.freshet.service.settings.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;

/**
 * The paths of PEM files.
 *
 * @param certificate what this process shows, followed by its chain
 * @param ca authorities to trust, besides the JVM's, in calls to the other services and the OIDC issuer
 */
public record Tls(
        @Nullable String certificate,
        @Nullable String key,
        @Nullable String ca) {
    private static final String BUNDLE = "spring.ssl.bundle.pem.freshet.";

    public String scheme() {
        return certificate == null ? "http" : "https";
    }

    /** The properties under which the server speaks TLS, takes up renewed files, and expects the same of the others. */
    public Map<String, Object> properties() {
        Map<String, Object> properties = new HashMap<>();
        if (certificate != null && key != null) {
            properties.put("server.ssl.bundle", "freshet");
            properties.put(
                    BUNDLE + "keystore.certificate",
                    Path.of(certificate).toAbsolutePath().toString());
            properties.put(
                    BUNDLE + "keystore.private-key",
                    Path.of(key).toAbsolutePath().toString());
            properties.put(BUNDLE + "reload-on-update", true);
            for (Role service : Role.values()) {
                if (!service.isPublic()) {
                    properties.put("freshet." + service + "-url", "https://127.0.0.1:" + service.defaultPort());
                }
            }
        }
        return properties;
    }

    /** Refuses files with which every handshake would fail. */
    void check() {
        if ((certificate == null) != (key == null)) {
            throw invalid("freshet.tls.certificate and freshet.tls.key must be set together");
        }
        if (certificate != null && key != null) {
            PublicKey shown = certificates("certificate", certificate).get(0).getPublicKey();
            PrivateKey held =
                    read("key", key, "unencrypted private key", pem -> Objects.requireNonNull(pem.getPrivateKey()));
            if (!arePair(shown, held)) {
                throw invalid("freshet.tls.key is not the key of the first certificate in freshet.tls.certificate");
            }
        }
        if (ca != null) {
            certificates("ca", ca);
        }
    }

    /** The JVM's authorities and those of {@code ca}. */
    List<X509Certificate> authorities() throws GeneralSecurityException {
        List<X509Certificate> all = new ArrayList<>(ca == null ? List.of() : certificates("ca", ca));
        TrustManagerFactory usual = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        usual.init((KeyStore) null);
        all.addAll(List.of(((X509TrustManager) usual.getTrustManagers()[0]).getAcceptedIssuers()));
        return all;
    }

    private static List<X509Certificate> certificates(String setting, String file) {
        return read(setting, file, "certificate", PemContent::getCertificates);
    }

    private static <T> T read(String setting, String file, String expected, Function<PemContent, T> parser) {
        if (file.contains("-----BEGIN")) {
            throw invalid("freshet.tls." + setting + " must be the path of a PEM file, and not its content");
        }
        try {
            return parser.apply(PemContent.load(Path.of(file)));
        } catch (IOException e) {
            throw invalid("freshet.tls." + setting + " names " + file + ", which cannot be read");
        } catch (RuntimeException e) {
            throw invalid(
                    "freshet.tls." + setting + " names " + file + ", which holds no " + expected + " in PEM form");
        }
    }

    private static boolean arePair(PublicKey shown, PrivateKey held) {
        String algorithm = switch (held.getAlgorithm()) {
            case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> held.getAlgorithm();
        };
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(held);
            byte[] signed = signature.sign();
            signature.initVerify(shown);
            return signature.verify(signed);
        } catch (GeneralSecurityException ofDifferentKinds) {
            return false;
        }
    }
}
