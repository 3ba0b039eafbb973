/**
 * Who is calling, and what they may do.
 *
 * <p>The public address checks a client's token. A gateway then replaces it with a pass, which names the caller under
 * the key that the services share, so a service takes nothing on trust from the network. Every process applies the same
 * {@code RouteRules}. What a reader may name inside a route is left to the query service, through {@code Grants}.
 */
@NullMarked
package dev.freshet.service.security;

import org.jspecify.annotations.NullMarked;
