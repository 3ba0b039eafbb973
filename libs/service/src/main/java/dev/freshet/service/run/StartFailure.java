package dev.freshet.service.run;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.settings.BadValue;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.NestedExceptionUtils;

/** Finds the one sentence in the chain of exceptions with which Spring fails to start. */
final class StartFailure {
    private StartFailure() {}

    static FreshetException explain(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FreshetException explained) {
                return explained;
            }
            if (cause instanceof PortInUseException inUse) {
                return new FreshetException(
                                ErrorCode.INVALID_PARAMETER, "port " + inUse.getPort() + " is already in use")
                        .withHint("Stop what listens on it, or choose another port.");
            }
        }
        if (failure instanceof BindException binding) {
            return BadValue.explain(binding);
        }
        return new FreshetException(
                ErrorCode.INTERNAL, "could not start: " + NestedExceptionUtils.getMostSpecificCause(failure), failure);
    }
}
