/** Keeps cold chunks on local disk. Nothing here is durable. */
@NullMarked
package dev.freshet.store.spill;

import org.jspecify.annotations.NullMarked;
