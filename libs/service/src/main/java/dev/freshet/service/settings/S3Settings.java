package dev.freshet.service.settings;

import dev.freshet.store.s3.BlobSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.convert.DurationUnit;

/** The {@code freshet.s3.*} properties, which {@link BlobSettings} explains. */
public record S3Settings(
        @Nullable String endpoint,
        @Nullable String region,
        @Nullable String accessKey,
        @Nullable String secretKey,
        @Nullable Boolean pathStyle,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration keep) {

    /** Reads and checks them, together with {@code freshet.blobs}. */
    public static BlobSettings bind(Binder binder) {
        S3Settings s3 = binder.bindOrCreate("freshet.s3", S3Settings.class);
        return new BlobSettings(
                binder.bind("freshet.blobs", String.class).orElse(null),
                s3.endpoint,
                s3.region,
                s3.accessKey,
                s3.secretKey,
                s3.pathStyle,
                s3.keep);
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "settings for S3";
    }
}
