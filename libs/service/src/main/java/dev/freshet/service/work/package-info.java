/** Runs computations off the event loops. */
@NullMarked
package dev.freshet.service.work;

import org.jspecify.annotations.NullMarked;
