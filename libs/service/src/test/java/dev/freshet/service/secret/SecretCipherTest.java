package dev.freshet.service.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretCipherTest {
    private static final String KEY = "a key of enough length";

    private final SecretCipher cipher = new SecretCipher(KEY);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "hunter2", "größe 🔑\n'"})
    void opensWhatItSealedAndNeverSealsAlike(String value) {
        assertThat(new SecretCipher(KEY).open(cipher.seal(value))).isEqualTo(value);
        assertThat(cipher.seal(value)).isNotEqualTo(cipher.seal(value));
    }

    @Test
    void refusesAnotherKey() {
        assertUnreadable(new SecretCipher("another key of enough length").seal("hunter2"));
    }

    @Test
    void noticesAnyChangedByte() {
        byte[] bytes = Base64.getDecoder().decode(cipher.seal("hunter2").substring("v1:".length()));
        for (int i = 0; i < bytes.length; i++) {
            byte[] damaged = bytes.clone();
            damaged[i] ^= 1;
            assertUnreadable("v1:" + Base64.getEncoder().encodeToString(damaged));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "v1:", "v1:!!!", "v1:AAAA", "v2:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"})
    void refusesWhatItDidNotSeal(String sealed) {
        assertUnreadable(sealed);
    }

    @Test
    void refusesAShortKey() {
        assertThatThrownBy(() -> new SecretCipher("short")).hasMessageContaining("at least 16");
    }

    @Test
    void makesAPrivateKeyFileOnceAndKeepsIt() throws IOException {
        Path data = folder.resolve("data");
        String sealed = SecretCipher.of(settings(data, null)).seal("hunter2");

        Path file = data.resolve("secret.key");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(SecretCipher.of(settings(data, null)).open(sealed)).isEqualTo("hunter2");
        assertThat(SecretCipher.of(settings(folder, Files.readString(file))).open(sealed))
                .isEqualTo("hunter2");
        assertThat(folder.resolve("secret.key")).doesNotExist();
    }

    private void assertUnreadable(String sealed) {
        assertThatThrownBy(() -> cipher.open(sealed))
                .isInstanceOfSatisfying(
                        FreshetException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SECRET_UNREADABLE));
    }

    private static Settings settings(Path data, String key) {
        return new Settings(
                null,
                data.toString(),
                "127.0.0.1",
                0,
                key,
                null,
                null,
                Duration.ZERO,
                Duration.ofSeconds(15),
                null,
                null,
                List.of(),
                null);
    }
}
