package dev.freshet.ingest.kafka.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;

/**
 * A look at the given brokers before a client is let near them. A client tries a closed port until its time runs out, and
 * takes the first bytes of another protocol, such as TLS, for the size of an answer, which it allocates.
 */
final class Greeting {
    /** ApiVersions in its first version, which a broker answers before any login: size, key, version, id, no client. */
    private static final byte[] REQUEST = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 1, -1, -1};

    private static final int LARGEST_ANSWER = 1 << 16;
    private static final int TLS_ALERT = 21;
    private static final int TIMEOUT_MILLIS = (int) ClientSettings.PATIENCE.toMillis() / 2;

    private Greeting() {}

    /** Returns once one of the brokers has answered. */
    static void check(ClientSettings settings) {
        String problem = "";
        for (String broker : settings.brokers()) {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(Utils.getHost(broker), Utils.getPort(broker)), TIMEOUT_MILLIS);
                if (!settings.usesTls()) {
                    greet(socket, broker);
                }
                return;
            } catch (UnknownHostException e) {
                problem = "the host is unknown";
            } catch (IOException e) {
                problem = Objects.requireNonNullElse(e.getMessage(), "it closed the connection");
            }
        }
        throw new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, "cannot connect to " + settings + ": " + problem)
                .withHint("Check the address, and that the broker is running.");
    }

    private static void greet(Socket socket, String broker) throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.getOutputStream().write(REQUEST);
        int size = new DataInputStream(socket.getInputStream()).readInt();
        if (size >>> 24 == TLS_ALERT) {
            throw new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, broker + " takes only TLS connections")
                    .withHint("Set security_protocol to 'ssl' or 'sasl_ssl'.");
        }
        if (size < 0 || size > LARGEST_ANSWER) {
            throw new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, broker + " is not a Kafka broker");
        }
    }
}
