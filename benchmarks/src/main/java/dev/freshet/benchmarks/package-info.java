/** Runs benchmarks by name. Each keeps durability on, checks its answers, and compares within one run. */
@NullMarked
package dev.freshet.benchmarks;

import org.jspecify.annotations.NullMarked;
