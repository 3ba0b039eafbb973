/** A real Flink cluster for tests, run from its Maven artifacts. */
@NullMarked
package dev.freshet.testkit.flink;

import org.jspecify.annotations.NullMarked;
