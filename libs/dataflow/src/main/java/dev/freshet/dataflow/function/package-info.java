/**
 * The one registry of scalar functions and operators, the casts, and PostgreSQL's rules for choosing among them.
 *
 * <p>A function is one entry in a family such as {@code TextFunctions}: its name, types, description and {@link
 * dev.freshet.dataflow.function.Kernel}. Every function is immutable: its result depends on its arguments alone.
 */
@NullMarked
package dev.freshet.dataflow.function;

import org.jspecify.annotations.NullMarked;
