/**
 * Serves the console. Its files, under the resources of this package, are the same for everyone and hold no data: the
 * page gets all that it shows from the public routes, with its user's token.
 */
@NullMarked
package dev.freshet.gateway.console;

import org.jspecify.annotations.NullMarked;
