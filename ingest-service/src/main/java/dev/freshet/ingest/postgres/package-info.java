/**
 * PostgreSQL as an upstream. A source has one publication and one lasting slot, of the same name.
 *
 * <p>Whoever makes or drops them holds an upstream advisory lock on the connection that does it, and takes that lock by
 * ending its holder. A session asks the store whether it still owns the source only once it has the lock. So a stale
 * owner either lost its connection to the clean-up or learns that the source is gone, and nothing is made afterwards.
 */
@NullMarked
package dev.freshet.ingest.postgres;

import org.jspecify.annotations.NullMarked;
