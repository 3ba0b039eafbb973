/**
 * Filters on {@code now()}. When a row arrives, the times at which it will enter and leave are worked out exactly, and
 * those that lie ahead wait in a trace by time.
 */
@NullMarked
package dev.freshet.dataflow.temporal;

import org.jspecify.annotations.NullMarked;
