/** Failures as RFC 9457 problems, in both directions. */
@NullMarked
package dev.freshet.service.problem;

import org.jspecify.annotations.NullMarked;
