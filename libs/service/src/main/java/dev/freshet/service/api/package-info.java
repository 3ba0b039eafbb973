/**
 * The few calls between services. In one process they bind directly; apart, they are HTTP requests under {@code
 * /internal/v1/}, which the gateway never routes. Either way a failure arrives as the same {@code FreshetException}.
 */
@NullMarked
package dev.freshet.service.api;

import org.jspecify.annotations.NullMarked;
