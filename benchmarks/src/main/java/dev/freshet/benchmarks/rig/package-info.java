/** What benchmarks share: real servers, a shop to follow, and a report. */
@NullMarked
package dev.freshet.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
