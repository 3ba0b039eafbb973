/** Tables that are larger than the heap. */
@NullMarked
package dev.freshet.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
