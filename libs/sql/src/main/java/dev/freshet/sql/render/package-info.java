/** Writes names, values and commands as SQL that parses back to the same thing. */
@NullMarked
package dev.freshet.sql.render;

import org.jspecify.annotations.NullMarked;
