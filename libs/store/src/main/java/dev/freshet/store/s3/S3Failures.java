package dev.freshet.store.s3;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.store.database.Failures;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Puts the SDK's failures into words. All count as an outage, since keys, rights and buckets can be mended while
 * Freshet runs.
 *
 * @param server where S3 is, with its preposition
 */
record S3Failures(String server) {
    private static final String CHECK_ENDPOINT =
            "Check that S3 is up, and freshet.s3.endpoint and freshet.s3.path-style.";

    FreshetException explain(String action, S3Url folder, Throwable failure) {
        String cause = Failures.rootMessage(failure);
        String hint = CHECK_ENDPOINT;
        if (failure instanceof S3Exception refusal) {
            AwsErrorDetails details = refusal.awsErrorDetails();
            String code = requireNonNullElse(details.errorCode(), "status " + refusal.statusCode());
            cause = requireNonNullElse(details.errorMessage(), "it refused") + " (" + code + ")";
            hint = hint(code, refusal.statusCode());
        }
        return new FreshetException(
                        ErrorCode.STORE_UNAVAILABLE, "cannot " + action + " " + name(folder) + ": " + cause, failure)
                .withHint(hint);
    }

    String name(S3Url folder) {
        return folder + " " + server;
    }

    private static String hint(String code, int status) {
        return switch (code) {
            case "NoSuchBucket" -> "Create the bucket, or correct its name in freshet.blobs.";
            case "InvalidAccessKeyId" -> "Check freshet.s3.access-key.";
            case "SignatureDoesNotMatch" -> "Check freshet.s3.secret-key.";
            case "PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException" ->
                "Set freshet.s3.region to the bucket's region.";
            case "RequestTimeTooSkewed" -> "Set this machine's clock.";
            default ->
                status == 403
                        ? "The keys must allow s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject there."
                        : CHECK_ENDPOINT;
        };
    }
}
