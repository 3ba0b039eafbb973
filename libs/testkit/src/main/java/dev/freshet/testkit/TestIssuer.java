package dev.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** An OIDC issuer on loopback. It writes its JWTs without the library that Freshet reads them with. */
public final class TestIssuer implements AutoCloseable {
    public static final String AUDIENCE = "freshet";

    private record Key(String id, KeyPair pair) {}

    private final HttpServer server;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile Key key = newKey("EC");
    private volatile boolean down;

    public TestIssuer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext(
                "/realm/.well-known/openid-configuration",
                exchange -> answer(exchange, "{'issuer':'%s','jwks_uri':'%<s/keys'}".formatted(url())));
        server.createContext("/realm/keys", exchange -> answer(exchange, "{'keys':[" + publicJwk() + "]}"));
        server.start();
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/realm";
    }

    /** A token for Freshet. Its further claims are members of a JSON object, with single quotes for double. */
    public String token(Instant expires, String claims) {
        return sign("{'iss':'%s','aud':'%s','exp':%d,%s}".formatted(url(), AUDIENCE, expires.getEpochSecond(), claims));
    }

    /** A token with just these claims. */
    public String sign(String claims) {
        Key signer = key;
        boolean rsa = signer.pair().getPublic() instanceof RSAPublicKey;
        String signed = part("{'alg':'%s','typ':'at+jwt','kid':'%s'}".formatted(rsa ? "RS256" : "ES256", signer.id()))
                + "." + part(claims);
        try {
            Signature signature = Signature.getInstance(rsa ? "SHA256withRSA" : "SHA256withECDSAinP1363Format");
            signature.initSign(signer.pair().getPrivate());
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** JSON, with single quotes for double, as a part of a JWT. */
    public static String part(String json) {
        return encode(json.replace('\'', '"').getBytes(UTF_8));
    }

    /** Withdraws its key, and signs with a new one: {@code RSA} or {@code EC}. */
    public void replaceKey(String algorithm) {
        key = newKey(algorithm);
    }

    public void setDown(boolean newDown) {
        down = newDown;
    }

    public int requestCount() {
        return requests.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange, String json) throws IOException {
        try (exchange) {
            requests.incrementAndGet();
            byte[] body = json.replace('\'', '"').getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(down ? 503 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private String publicJwk() {
        Key shown = key;
        if (shown.pair().getPublic() instanceof RSAPublicKey rsa) {
            return "{'kty':'RSA','kid':'%s','n':'%s','e':'%s'}"
                    .formatted(shown.id(), encode(rsa.getModulus(), 256), encode(rsa.getPublicExponent(), 3));
        }
        ECPublicKey ec = (ECPublicKey) shown.pair().getPublic();
        return "{'kty':'EC','crv':'P-256','kid':'%s','x':'%s','y':'%s'}"
                .formatted(
                        shown.id(),
                        encode(ec.getW().getAffineX(), 32),
                        encode(ec.getW().getAffineY(), 32));
    }

    private static Key newKey(String algorithm) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
            return new Key(UUID.randomUUID().toString(), generator.generateKeyPair());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String encode(BigInteger number, int length) {
        byte[] bytes = new byte[length];
        for (int index = 0; index < length; index++) {
            bytes[length - 1 - index] = number.shiftRight(Byte.SIZE * index).byteValue();
        }
        return encode(bytes);
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
