/** What the shell does while a person types: editing, history and completion. */
@NullMarked
package dev.freshet.launcher.client.shell;

import org.jspecify.annotations.NullMarked;
