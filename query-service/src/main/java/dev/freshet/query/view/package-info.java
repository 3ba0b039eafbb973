/** Keeps views current. A view's owner holds its lease, steps its dataflow once for each time at which an input changed,
 * and appends the output to the view's collection, from which every replica reads it. Operator state is never stored: a
 * new owner rebuilds it from the inputs at the view's upper. */
@NullMarked
package dev.freshet.query.view;

import org.jspecify.annotations.NullMarked;
