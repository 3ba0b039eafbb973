/** The {@code freshet} command. */
@NullMarked
package dev.freshet.launcher;

import org.jspecify.annotations.NullMarked;
