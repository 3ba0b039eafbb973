/** A shop with live orders, and views of it, in a temporary folder. */
@NullMarked
package dev.freshet.launcher.demo;

import org.jspecify.annotations.NullMarked;
