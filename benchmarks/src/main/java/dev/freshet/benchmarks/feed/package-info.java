/** What many subscribers of one change feed cost each other. */
@NullMarked
package dev.freshet.benchmarks.feed;

import org.jspecify.annotations.NullMarked;
