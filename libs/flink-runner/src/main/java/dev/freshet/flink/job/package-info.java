/**
 * What runs on the cluster. No service loads these classes.
 *
 * <pre>
 * clock (1) ─ frames ─▶ read (n) ─ parcels ─▶ stage 1 (n) ─▶ ... ─▶ commit (1)
 * </pre>
 *
 * <p>A watermark says that every time up to it is complete. The first is the time at which the job starts: that of the
 * view's stored contents, if it has any. The job takes no checkpoints. After any failure Flink restarts all its tasks, which
 * rebuild their state from the inputs. The store refuses a commit that does not begin where the view ends, or whose lease
 * has ended, so a task that is left from an earlier attempt can neither repeat a time nor skip one.
 */
@NullMarked
package dev.freshet.flink.job;

import org.jspecify.annotations.NullMarked;
