package dev.freshet.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import tools.jackson.databind.json.JsonMapper;

/** An object's definition at one time, and its ETag, without quotes. */
record Version<R extends Resource>(R definition, String etag) {
    /** @param sealed the encrypted secret that belongs to the definition but is not shown in it, or nothing */
    static <R extends Resource> Version<R> of(R definition, String sealed) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(JsonMapper.shared().writeValueAsBytes(definition));
            return new Version<>(definition, HexFormat.of().formatHex(digest.digest(sealed.getBytes(UTF_8)), 0, 16));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
