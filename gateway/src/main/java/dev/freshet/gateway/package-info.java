/** One address in front of the services. It routes by path alone, keeps no state and needs no store. */
@NullMarked
package dev.freshet.gateway;

import org.jspecify.annotations.NullMarked;
