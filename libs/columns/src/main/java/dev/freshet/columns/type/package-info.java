/** SQL types, and the layout in which each keeps its values. */
@NullMarked
package dev.freshet.columns.type;

import org.jspecify.annotations.NullMarked;
