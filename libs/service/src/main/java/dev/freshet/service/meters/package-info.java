/** Freshet's own metrics: their names, and the lifetimes of their series. */
@NullMarked
package dev.freshet.service.meters;

import org.jspecify.annotations.NullMarked;
