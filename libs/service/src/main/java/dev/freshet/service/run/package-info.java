/** Starts a role as a Spring application, with the defaults and the beans that all roles share. */
@NullMarked
package dev.freshet.service.run;

import org.jspecify.annotations.NullMarked;
