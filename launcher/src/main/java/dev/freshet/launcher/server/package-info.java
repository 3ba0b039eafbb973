/** Starts one service, or all of them in one process with an embedded store, and stops them in order. */
@NullMarked
package dev.freshet.launcher.server;

import org.jspecify.annotations.NullMarked;
