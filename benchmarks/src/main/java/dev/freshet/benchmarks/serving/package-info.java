/** What a running server costs, busy and idle. */
@NullMarked
package dev.freshet.benchmarks.serving;

import org.jspecify.annotations.NullMarked;
