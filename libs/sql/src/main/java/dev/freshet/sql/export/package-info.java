/**
 * What a subsource means. {@link dev.freshet.sql.export.SelectionBinder} checks a definition and pins it, and {@link
 * dev.freshet.sql.export.ExportPlan} turns what was pinned into expressions over a mirror's text. The upstream's own
 * generation expressions go through the same binder.
 */
@NullMarked
package dev.freshet.sql.export;

import org.jspecify.annotations.NullMarked;
