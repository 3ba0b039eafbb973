/** What a long history leaves behind. */
@NullMarked
package dev.freshet.benchmarks.history;

import org.jspecify.annotations.NullMarked;
