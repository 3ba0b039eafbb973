/**
 * What ingest does for a source of any kind.
 *
 * <p>The holder of a source's lease runs one session after another. Each starts from the last boundary in the store,
 * and each stretch of changes is verified, then stored, then acknowledged, so a crash at any point loses and repeats
 * nothing. A mirror's snapshot begins only once a stored boundary says that the mirror is followed: any later owner then
 * logs its changes too. A snapshot that was not finished is replaced.
 *
 * <p>A session that finds a gap in the stream marks all the source's mirrors stale, and ends. The next one has no mirror
 * to go on with, so it begins a new epoch. Nothing upstream is touched before the marks are stored, and no mirror is
 * followed before a boundary of the new epoch is, so a crash in between only repeats a step.
 *
 * <p>A dropped source keeps its lease's name while it is retired, so its clean-up comes after its last owner.
 */
@NullMarked
package dev.freshet.ingest.source;

import org.jspecify.annotations.NullMarked;
