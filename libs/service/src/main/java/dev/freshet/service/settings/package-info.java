/** The {@code freshet.*} settings and the roles that a process can play. */
@NullMarked
package dev.freshet.service.settings;

import org.jspecify.annotations.NullMarked;
