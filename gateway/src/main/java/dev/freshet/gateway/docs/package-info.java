/**
 * The OpenAPI document, and Swagger UI. The document is a checked-in file, which the launcher's tests make from the
 * services' controllers. So it is the same however the services are run, and is served while they are down.
 */
@NullMarked
package dev.freshet.gateway.docs;

import org.jspecify.annotations.NullMarked;
