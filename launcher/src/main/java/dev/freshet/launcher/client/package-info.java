/** The commands that talk to a running server. They load nothing of Spring, so that they start quickly. */
@NullMarked
package dev.freshet.launcher.client;

import org.jspecify.annotations.NullMarked;
