package dev.freshet.store.s3;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where large batches are kept, and how to reach S3. Blank text counts as none. No refusal quotes a value, which may
 * hold a secret.
 *
 * @param url {@code s3://bucket/prefix}; none keeps them in the store's database
 * @param endpoint none for Amazon's
 * @param region none for {@code us-east-1} if there is an endpoint, and otherwise for what the SDK finds
 * @param accessKey none, with no secret key, for what the SDK finds
 * @param pathStyle whether the bucket is named in the path and not in the host; none for true if there is an endpoint
 * @param keep how long a blob outlives its batch, for the sake of backups; none for what the store was last told
 */
public record BlobSettings(
        @Nullable String url,
        @Nullable String endpoint,
        @Nullable String region,
        @Nullable String accessKey,
        @Nullable String secretKey,
        @Nullable Boolean pathStyle,
        @Nullable Duration keep)
        implements Serializable {
    public static final BlobSettings IN_STORE = new BlobSettings(null, null, null, null, null, null, null);

    private static final int HIGHEST_PORT = 65_535;
    private static final int MOST_DAYS_KEPT = 3650;

    public BlobSettings {
        url = given(url);
        endpoint = given(endpoint);
        region = given(region);
        accessKey = given(accessKey);
        secretKey = given(secretKey);
        if (url != null) {
            url = S3Url.parse(url).toString();
        }
        if (endpoint != null && !isEndpoint(endpoint)) {
            throw invalid("freshet.s3.endpoint must have the form https://host or http://host:port");
        }
        if (region != null && !region.matches("[A-Za-z0-9][A-Za-z0-9-]{0,62}")) {
            throw invalid("freshet.s3.region must be a name such as eu-west-1");
        }
        if ((accessKey == null) != (secretKey == null)) {
            throw invalid("freshet.s3.access-key and freshet.s3.secret-key must be set together");
        }
        if (accessKey != null && !accessKey.matches("\\p{Graph}+")) {
            throw invalid("freshet.s3.access-key must be printable ASCII with no space");
        }
        if (keep != null && (keep.isNegative() || keep.toDays() > MOST_DAYS_KEPT)) {
            throw invalid("freshet.s3.keep must be from 0 to " + MOST_DAYS_KEPT + "d");
        }
    }

    /** The folder of the store with this identity, or null if blobs are to stay in its database. */
    @Nullable
    S3Url folderOf(UUID identity) {
        return url == null ? null : S3Url.parse(url).resolve(identity.toString());
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "blobs in " + (url == null ? "the store" : url);
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }

    private static boolean isEndpoint(String text) {
        try {
            URI uri = new URI(text);
            return ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= HIGHEST_PORT
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException malformed) {
            return false;
        }
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
