/**
 * Runs plugins, which may be slow, wrong or different each time. A call's <em>origin</em> is a digest of its upstream key
 * and input, and is stored with all that the call gave, so a row that goes is looked up and never computed again.
 *
 * <p>A {@link dev.freshet.transform.plugin.run.PluginStage} queues a subsource's inputs and works them off in passes, one
 * at a time and on other threads. The source waits for a pass only while its allowance lasts.
 */
@NullMarked
package dev.freshet.transform.plugin.run;

import org.jspecify.annotations.NullMarked;
