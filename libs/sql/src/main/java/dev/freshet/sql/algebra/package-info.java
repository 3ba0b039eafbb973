/** What the rewrites of plans have in common: ways to build and walk them, and to tell what can fail. */
@NullMarked
package dev.freshet.sql.algebra;

import org.jspecify.annotations.NullMarked;
