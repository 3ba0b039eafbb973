/** What exists, as immutable snapshots. The store keeps each object as JSON under its components' names. */
@NullMarked
package dev.freshet.model.catalog;

import org.jspecify.annotations.NullMarked;
