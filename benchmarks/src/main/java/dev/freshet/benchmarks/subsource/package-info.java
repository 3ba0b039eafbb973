/**
 * What the subsources of one table cost each other.
 */
@NullMarked
package dev.freshet.benchmarks.subsource;

import org.jspecify.annotations.NullMarked;
