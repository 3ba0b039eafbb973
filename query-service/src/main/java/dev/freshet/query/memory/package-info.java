/**
 * Keeps computations from taking the heap that the process needs to live on.
 */
@NullMarked
package dev.freshet.query.memory;

import org.jspecify.annotations.NullMarked;
