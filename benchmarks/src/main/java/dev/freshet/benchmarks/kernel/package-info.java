/** JMH benchmarks of the loops that most of the time goes to. */
@NullMarked
package dev.freshet.benchmarks.kernel;

import org.jspecify.annotations.NullMarked;
