/**
 * The catalog service at work.
 *
 * <p>A request is first run on the newest catalog with no lock held, asking upstreams as it goes, so a slow upstream
 * delays only its own request. It then waits for its turn to commit, and is run again if the catalog has moved, with
 * the answers that it already has. Turns keep the requests of one process from overtaking each other for ever; between
 * replicas the store refuses a commit on a stale catalog, and the loser starts again.
 *
 * <p>A request that replaces a relation takes two turns. The first stages its new objects. Once they have caught up, the
 * second runs the request again and makes them live, or stages again if the result is no longer the same.
 *
 * <p>The commit is one statement, so a crash leaves all of a transaction or none. A timeout stops a request up to the
 * moment its commit is sent, and after that waits for the outcome.
 */
@NullMarked
package dev.freshet.catalog.run;

import org.jspecify.annotations.NullMarked;
