/**
 * Collections kept sorted in memory, so that a key can be sought.
 *
 * <p>Nothing here carries a time. A {@link dev.freshet.dataflow.trace.Spine} takes each change as a run and merges runs
 * as it goes, which cancels retractions; a {@link dev.freshet.dataflow.trace.Trace} is its contents at one moment. After
 * a crash a spine is built again from the store.
 */
@NullMarked
package dev.freshet.dataflow.trace;

import org.jspecify.annotations.NullMarked;
