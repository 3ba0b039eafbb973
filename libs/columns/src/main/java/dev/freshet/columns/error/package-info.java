/** The one exception that reaches users, and its stable codes. */
@NullMarked
package dev.freshet.columns.error;

import org.jspecify.annotations.NullMarked;
