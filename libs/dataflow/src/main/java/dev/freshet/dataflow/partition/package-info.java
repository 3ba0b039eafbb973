/**
 * Spreads a view's plan over subtasks, for a runner that moves batches between them.
 *
 * <p>The plan is cut into <b>fragments</b> wherever rows must meet by key, and each fragment is an ordinary dataflow.
 * <b>Channels</b> join them. Fragments are grouped in stages, so that a channel always leads to a later stage. Each
 * subtask has one {@link dev.freshet.dataflow.partition.Scans} for stage 0 and one {@link
 * dev.freshet.dataflow.partition.Stage} for each later one. A single {@link dev.freshet.dataflow.partition.Gathering}
 * comes last.
 *
 * <p>The runner delivers every batch once, in any order. It tells a receiver that a time is complete once all its
 * senders have passed that time. The first such time is the start, and all that came for it are the whole contents.
 */
@NullMarked
package dev.freshet.dataflow.partition;

import org.jspecify.annotations.NullMarked;
