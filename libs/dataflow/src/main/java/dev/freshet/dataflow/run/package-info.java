/**
 * Runs plans: a {@link dev.freshet.dataflow.run.Dataflow} keeps a view's answer current, and a {@link
 * dev.freshet.dataflow.run.Read} answers once, with the same operators.
 *
 * <p>A dataflow keeps no history. Its owner starts it on its inputs' contents at some time, then steps it once for each
 * later time at which an input changed. Its output depends only on the inputs' contents, so after a crash the owner
 * starts a new one at the time it had reached, and gets the same rows.
 */
@NullMarked
package dev.freshet.dataflow.run;

import org.jspecify.annotations.NullMarked;
