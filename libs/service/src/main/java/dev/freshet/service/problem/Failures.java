package dev.freshet.service.problem;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.codec.DecodingException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.server.ServerWebInputException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Puts any failure into words for a client. Libraries' messages quote the request, so none is passed on. */
public final class Failures {
    private static final Logger log = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    /** What the client is told. A fault of our own is logged here, under a reference that the client also gets. */
    public static FreshetException explain(Throwable failure) {
        Optional<FreshetException> explained = find(failure, FreshetException.class);
        if (explained.isPresent()) {
            if (explained.get().code().category() == ErrorCode.Category.INTERNAL) {
                log.error("A request failed", explained.get());
            }
            return explained.get();
        }
        Optional<StreamConstraintsException> excess = find(failure, StreamConstraintsException.class);
        if (excess.isPresent()) {
            // Unlike Jackson's other messages, these hold only numbers and the name of the Java method that gives the
            // limit.
            String limit = excess.get().getOriginalMessage().replaceAll(", from `.*`", "");
            return new FreshetException(ErrorCode.TOO_LARGE, "the request's JSON is beyond a limit: " + limit)
                    .withHint("Pass a large array or document as one string.");
        }
        if (failure instanceof ServerWebInputException || failure instanceof DecodingException) {
            return new FreshetException(ErrorCode.MALFORMED_REQUEST, describeInput(failure));
        }
        if (failure instanceof ErrorResponse refusal && refusal.getStatusCode().is4xxClientError()) {
            return refusal(refusal.getStatusCode().value());
        }
        String reference = UUID.randomUUID().toString();
        log.error("Internal fault {}", reference, failure);
        return new FreshetException(ErrorCode.INTERNAL, "an internal fault, which the log has as " + reference);
    }

    private static FreshetException refusal(int status) {
        return switch (status) {
            case 403 -> new FreshetException(ErrorCode.FORBIDDEN, "the request is not allowed");
            case 404 ->
                new FreshetException(ErrorCode.NOT_FOUND, "there is no such route")
                        .withHint("/v1/openapi.json lists the routes.");
            case 405 -> new FreshetException(ErrorCode.METHOD_NOT_ALLOWED, "this route does not take that method");
            case 406 ->
                new FreshetException(ErrorCode.NOT_ACCEPTABLE, "this route answers in no type that Accept allows");
            case 415 ->
                new FreshetException(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "this route does not take that Content-Type")
                        .withHint("Send Content-Type: application/json.");
            default -> new FreshetException(ErrorCode.MALFORMED_REQUEST, "the request is malformed");
        };
    }

    private static String describeInput(Throwable failure) {
        Optional<JacksonException> json = find(failure, JacksonException.class);
        if (json.isPresent()) {
            return describeJson(json.get());
        }
        MethodParameter parameter =
                failure instanceof ServerWebInputException input ? input.getMethodParameter() : null;
        return parameter == null || parameter.hasParameterAnnotation(RequestBody.class)
                ? "the request body is missing or malformed"
                : "the parameter \"" + parameter.getParameterName() + "\" is missing or malformed";
    }

    private static String describeJson(JacksonException failure) {
        String field = failure.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
        if (failure instanceof UnrecognizedPropertyException) {
            return "the request has an unknown field \"" + field + "\"";
        }
        if (!field.isEmpty() && !(failure instanceof StreamReadException)) {
            return "the field \"" + field + "\" is missing or has the wrong type";
        }
        return failure instanceof StreamReadException
                ? "the request body is not valid JSON"
                : "the request body is not the JSON object that this route takes";
    }

    private static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> kind) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (kind.isInstance(cause)) {
                return Optional.of(kind.cast(cause));
            }
        }
        return Optional.empty();
    }
}
