package dev.freshet.store.s3;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder in a bucket.
 *
 * @param prefix what its objects' names begin with: empty, or ending in a slash
 */
record S3Url(String bucket, String prefix) {
    private static final Pattern FORM =
            Pattern.compile("(?i:s3)://([a-z0-9][a-z0-9._-]{1,61}[a-z0-9])/((?:(?!\\.+/)[\\w.=-]+/)*+)/*");

    static S3Url parse(String text) {
        Matcher parts = FORM.matcher(text + "/");
        if (!parts.matches()) {
            throw new FreshetException(
                            ErrorCode.INVALID_PARAMETER, "freshet.blobs must have the form s3://bucket/prefix")
                    .withHint("A bucket's name is in lower case, and a prefix has letters, digits and . _ = - between"
                            + " its slashes. The server and the keys go in freshet.s3.endpoint, freshet.s3.access-key"
                            + " and freshet.s3.secret-key.");
        }
        return new S3Url(parts.group(1), parts.group(2));
    }

    S3Url resolve(String name) {
        return new S3Url(bucket, prefix + name + "/");
    }

    S3Url parent() {
        return new S3Url(bucket, prefix.substring(0, prefix.lastIndexOf('/', prefix.length() - 2) + 1));
    }

    @Override
    public String toString() {
        String whole = "s3://" + bucket + "/" + prefix;
        return whole.substring(0, whole.length() - 1);
    }
}
