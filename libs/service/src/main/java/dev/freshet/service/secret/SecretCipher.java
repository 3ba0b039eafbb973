package dev.freshet.service.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Settings;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals secrets with AES-256-GCM, under the SHA-256 of the key's text. A sealed value is {@code v1:} and then, in
 * base64, a random nonce, the ciphertext and its tag. Safe for use by many threads.
 */
public final class SecretCipher {
    private static final String VERSION = "v1:";
    private static final int SHORTEST_KEY = 16;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final SecureRandom random = new SecureRandom();
    private final SecretKey key;

    /** A cipher under a random key: the text is hashed, not stretched, so a memorable password would be weak. */
    public SecretCipher(String keyText) {
        if (keyText.length() < SHORTEST_KEY) {
            throw new FreshetException(
                            ErrorCode.INVALID_PARAMETER,
                            "the secret key must have at least " + SHORTEST_KEY + " characters")
                    .withHint("Make one with: openssl rand -base64 32");
        }
        try {
            key = new SecretKeySpec(MessageDigest.getInstance("SHA-256").digest(keyText.getBytes(UTF_8)), "AES");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM lacks SHA-256", e);
        }
    }

    /** The cipher under the configured key, or else under the data folder's, which is made if it is missing. */
    public static SecretCipher of(Settings settings) {
        String configured = settings.secretKey();
        return new SecretCipher(
                configured == null ? KeyFile.readOrCreate(settings.dataDirectory()) : configured.strip());
    }

    /** A key for another purpose, from which this one cannot be worked out. */
    public byte[] deriveKey(String purpose) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(key);
            return mac.doFinal(purpose.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM lacks HMAC-SHA256", e);
        }
    }

    /** Encrypts a value. The same value gives another result each time. */
    public String seal(String value) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(value.getBytes(UTF_8));
            ByteBuffer sealed = ByteBuffer.allocate(NONCE_BYTES + encrypted.length)
                    .put(nonce)
                    .put(encrypted);
            return VERSION + Base64.getEncoder().encodeToString(sealed.array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM lacks AES-GCM", e);
        }
    }

    /** Decrypts a value, or fails with {@code SECRET_UNREADABLE} if it is damaged or was sealed under another key. */
    public String open(String sealed) {
        try {
            byte[] bytes = sealed.startsWith(VERSION)
                    ? Base64.getDecoder().decode(sealed.substring(VERSION.length()))
                    : new byte[0];
            if (bytes.length < NONCE_BYTES + TAG_BYTES) {
                throw unreadable();
            }
            return new String(
                    cipher(Cipher.DECRYPT_MODE, bytes).doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), UTF_8);
        } catch (AEADBadTagException | IllegalArgumentException e) {
            throw unreadable();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM lacks AES-GCM", e);
        }
    }

    private Cipher cipher(int mode, byte[] startingWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, startingWithNonce, 0, NONCE_BYTES));
        return cipher;
    }

    private static FreshetException unreadable() {
        return new FreshetException(
                        ErrorCode.SECRET_UNREADABLE, "a secret is damaged, or was encrypted under another key")
                .withHint(
                        "Give the catalog and ingest services the freshet.secret-key, or the secret.key file, that the"
                                + " secret was created with.");
    }
}
