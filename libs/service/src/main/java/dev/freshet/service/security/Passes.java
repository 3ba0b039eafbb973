package dev.freshet.service.security;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.util.ConcurrentLruCache;

/**
 * The tokens that Freshet's processes show one another: short-lived JWTs that name a caller, signed with a key that they
 * share. One caller's pass is the same for a minute, so neither side does the cryptography for each request.
 */
final class Passes {
    /** How far from its minute a pass is accepted, which is also how far the processes' clocks may differ. */
    private static final long TOLERANCE_MINUTES = 5;

    private static final int REMEMBERED = 1_024;

    private record Pass(Caller caller, long minute) {}

    private final byte[] key;
    private final Clock clock;
    private final ConcurrentLruCache<Pass, String> signed = new ConcurrentLruCache<>(REMEMBERED, this::sign);
    private final ConcurrentLruCache<String, Optional<Pass>> verified =
            new ConcurrentLruCache<>(REMEMBERED, this::verify);

    Passes(byte[] key, Clock clock) {
        this.key = key.clone();
        this.clock = clock;
    }

    String issue(Caller caller) {
        return signed.get(new Pass(caller, minute()));
    }

    /** Empty unless the token is a pass of about now, under this key. */
    Optional<Caller> holderOf(String token) {
        return verified.get(token)
                .filter(pass -> Math.abs(minute() - pass.minute()) <= TOLERANCE_MINUTES)
                .map(Pass::caller);
    }

    private long minute() {
        return clock.millis() / 60_000;
    }

    private String sign(Pass pass) {
        Caller caller = pass.caller();
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.HS256),
                new JWTClaimsSet.Builder()
                        .subject(caller.name())
                        .claim("kind", caller.kind().name())
                        .claim("read", caller.grants().written())
                        .claim(
                                "until",
                                caller.expires() == null
                                        ? null
                                        : caller.expires().getEpochSecond())
                        .claim("minute", pass.minute())
                        .build());
        try {
            jwt.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("this JVM lacks HMAC-SHA256", e);
        }
        return jwt.serialize();
    }

    private Optional<Pass> verify(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            if (!jwt.verify(new MACVerifier(key))) {
                return Optional.empty();
            }
            JWTClaimsSet claims = jwt.getJWTClaimsSet();
            Long until = claims.getLongClaim("until");
            Caller caller = new Caller(
                    claims.getSubject(),
                    Caller.Kind.valueOf(claims.getStringClaim("kind")),
                    Grants.parse("a pass", claims.getStringListClaim("read")),
                    until == null ? null : Instant.ofEpochSecond(until));
            return Optional.of(new Pass(caller, claims.getLongClaim("minute")));
        } catch (ParseException | JOSEException | RuntimeException notAPass) {
            return Optional.empty();
        }
    }
}
