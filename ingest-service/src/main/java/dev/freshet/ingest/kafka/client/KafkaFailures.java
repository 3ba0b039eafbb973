package dev.freshet.ingest.kafka.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Puts the clients' failures into words. None keeps its cause, since those about settings may quote a secret. */
final class KafkaFailures {
    private KafkaFailures() {}

    static FreshetException explain(ClientSettings cluster, KafkaException failure) {
        if (failure instanceof SslAuthenticationException) {
            return new FreshetException(
                            ErrorCode.UPSTREAM_AUTHENTICATION,
                            "TLS with " + cluster + " failed: " + rootMessage(failure))
                    .withHint("ssl_ca must vouch for the broker's certificate, which must have the broker's name."
                            + " A broker may also ask for ssl_certificate and ssl_key.");
        }
        if (failure instanceof AuthenticationException) {
            return new FreshetException(
                            ErrorCode.UPSTREAM_AUTHENTICATION, cluster + " refused the login: " + failure.getMessage())
                    .withHint("Check username, password and sasl_mechanism.");
        }
        if (failure instanceof AuthorizationException) {
            String what = failure instanceof TopicAuthorizationException denied
                            && !denied.unauthorizedTopics().isEmpty()
                    ? "topic \"" + String.join("\", \"", new TreeSet<>(denied.unauthorizedTopics())) + "\""
                    : "a topic";
            return new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, cluster + " does not let this user read " + what)
                    .withHint("Allow the operation Read on the topic.");
        }
        if (failure instanceof TimeoutException) {
            return new FreshetException(
                            ErrorCode.UPSTREAM_UNREACHABLE,
                            cluster + " did not answer within " + ClientSettings.PATIENCE.toSeconds() + " s")
                    .withHint("Check security_protocol, that every partition has a leader, and that Freshet can reach"
                            + " the brokers at their advertised.listeners.");
        }
        if (causes(failure).anyMatch(InvalidConfigurationException.class::isInstance)) {
            return new FreshetException(
                            ErrorCode.INVALID_PARAMETER, "ssl_ca, ssl_certificate or ssl_key cannot be read")
                    .withHint("Give X.509 certificates, and an unencrypted PKCS #8 key, as PEM.");
        }
        return new FreshetException(
                ErrorCode.UPSTREAM_UNREACHABLE, "cannot read " + cluster + ": " + rootMessage(failure));
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    private static String rootMessage(Throwable failure) {
        return causes(failure)
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .reduce((outer, inner) -> inner)
                .orElse(failure.getClass().getSimpleName());
    }
}
