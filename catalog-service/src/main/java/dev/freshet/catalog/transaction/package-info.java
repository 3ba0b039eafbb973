/** What statements do to a catalog. Nothing here does I/O: a transaction stops and says what it needs of an upstream. */
@NullMarked
package dev.freshet.catalog.transaction;

import org.jspecify.annotations.NullMarked;
