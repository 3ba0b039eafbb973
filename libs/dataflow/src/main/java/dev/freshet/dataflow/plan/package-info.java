/** What a view or a read computes, as a tree of values that holds no state. */
@NullMarked
package dev.freshet.dataflow.plan;

import org.jspecify.annotations.NullMarked;
