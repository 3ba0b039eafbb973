/** Serves files that are part of the program. */
@NullMarked
package dev.freshet.gateway.files;

import org.jspecify.annotations.NullMarked;
