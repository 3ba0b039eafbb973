/** Reading what people type or save, and showing them tables and errors. */
@NullMarked
package dev.freshet.launcher.console;

import org.jspecify.annotations.NullMarked;
