/** The plugins that need no jar. They use the same API as any other, and follow PostgreSQL's functions for their jobs. */
@NullMarked
package dev.freshet.transform.plugin.builtin;

import org.jspecify.annotations.NullMarked;
