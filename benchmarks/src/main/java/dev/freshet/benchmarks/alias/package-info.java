/**
 * What an alias costs a read, and what a swap costs.
 */
@NullMarked
package dev.freshet.benchmarks.alias;

import org.jspecify.annotations.NullMarked;
