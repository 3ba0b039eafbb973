/**
 * The catalog's objects as typed JSON resources.
 *
 * <p>A kind of object is one file: a {@code Resource} record, which is its definition and turns into commands, with its
 * {@code ResourceRoutes} inside. Every write is a list of {@code Edit}s, which {@code Edits} runs as one script in the
 * same transaction as SQL. A definition holds no state, so what is read can be written back, and its digest is its ETag.
 */
@NullMarked
package dev.freshet.catalog.rest;

import org.jspecify.annotations.NullMarked;
