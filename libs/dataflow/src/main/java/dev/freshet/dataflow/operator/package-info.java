/**
 * The operators, and the {@link dev.freshet.dataflow.operator.Circuit} that wires them up for a plan.
 *
 * <p>In each step the consumer pulls batches from an operator, which pulls from its inputs. Batches are not
 * consolidated, and may hold rows that a later batch of the same step takes back; the errors that such rows cause cancel
 * in the same way. An operator that keeps state keeps it in spines, by a key, and is drained in every step.
 */
@NullMarked
package dev.freshet.dataflow.operator;

import org.jspecify.annotations.NullMarked;
