package dev.freshet.service.problem;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A failure as clients see it: an RFC 9457 problem of the default type, told from others by its {@code code}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(
        description = "A failure, as in RFC 9457.",
        requiredProperties = {"title", "status", "code", "detail"})
public record Problem(
        @Schema(description = "The name of the HTTP status.")
        String title,

        @Schema(description = "The HTTP status.") int status,
        @Schema(description = "The cause, for programs.") String code,

        @Schema(description = "A sentence that names the thing at fault. Its wording may change.")
        String detail,

        @Schema(description = "What to do about it.") @Nullable
        String hint,

        @Schema(description = "Where in the request's SQL the fault lies, counting characters from 1.") @Nullable
        Integer position) {

    public static Problem of(FreshetException failure) {
        HttpStatus status = statusOf(failure.code());
        return new Problem(
                status.getReasonPhrase(),
                status.value(),
                failure.code().wireName(),
                failure.detail(),
                failure.hint(),
                failure.position());
    }

    public FreshetException toException() {
        FreshetException failure = new FreshetException(ErrorCode.fromWireName(code), detail);
        if (hint != null) {
            failure = failure.withHint(hint);
        }
        return position == null ? failure : failure.at(position);
    }

    private static HttpStatus statusOf(ErrorCode code) {
        return switch (code.category()) {
            case BAD_REQUEST -> HttpStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
            case FORBIDDEN -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case METHOD_NOT_ALLOWED -> HttpStatus.METHOD_NOT_ALLOWED;
            case NOT_ACCEPTABLE -> HttpStatus.NOT_ACCEPTABLE;
            case CONFLICT -> HttpStatus.CONFLICT;
            case PRECONDITION_FAILED -> HttpStatus.PRECONDITION_FAILED;
            case GONE -> HttpStatus.GONE;
            case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
            case UNSUPPORTED_MEDIA_TYPE -> HttpStatus.UNSUPPORTED_MEDIA_TYPE;
            case TOO_BUSY -> HttpStatus.TOO_MANY_REQUESTS;
            case ROW -> HttpStatus.UNPROCESSABLE_CONTENT;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
            case TIMEOUT -> HttpStatus.GATEWAY_TIMEOUT;
            case INTERNAL -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    }
}
