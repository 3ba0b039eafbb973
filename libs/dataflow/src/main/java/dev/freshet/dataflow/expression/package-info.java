/**
 * Scalar expressions: the typed tree, how a binder builds it, and its evaluation over column batches.
 *
 * <p>A row that fails never fails its batch. Its error depends on that row alone, so the row's retraction retracts the
 * error. CASE and COALESCE evaluate an operand only for the rows that reach it. AND and OR drop a row's error when
 * another operand decides the row, whichever comes first, so a planner may reorder their operands.
 */
@NullMarked
package dev.freshet.dataflow.expression;

import org.jspecify.annotations.NullMarked;
