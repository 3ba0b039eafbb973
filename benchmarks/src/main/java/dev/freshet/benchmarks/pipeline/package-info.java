/** Benchmarks of the whole way from an upstream commit to a view. */
@NullMarked
package dev.freshet.benchmarks.pipeline;

import org.jspecify.annotations.NullMarked;
