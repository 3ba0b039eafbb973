/** What the gateway does to requests that it passes on: it chooses a replica, tries reads again, and ends streams well. */
@NullMarked
package dev.freshet.gateway.proxy;

import org.jspecify.annotations.NullMarked;
