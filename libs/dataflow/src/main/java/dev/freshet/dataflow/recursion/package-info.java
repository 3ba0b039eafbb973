/**
 * Recursive queries. Each row is tagged with the round that finds it, so what a row is derived from always lies in
 * an earlier round. Deletions are then exact by counting, also inside a cycle, provided that rounds are settled in order.
 */
@NullMarked
package dev.freshet.dataflow.recursion;

import org.jspecify.annotations.NullMarked;
