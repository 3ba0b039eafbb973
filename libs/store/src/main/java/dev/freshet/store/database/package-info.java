/**
 * The connections to the store's PostgreSQL.
 *
 * <p>Every statement runs by itself, in autocommit, so a process that is paused holds no lock. Every statement can also
 * be repeated: a write carries a token or a number, and its function first takes the lock that an earlier attempt would
 * hold, then looks whether that attempt has landed. So a lost connection is answered by sending the statement again.
 */
@NullMarked
package dev.freshet.store.database;

import org.jspecify.annotations.NullMarked;
