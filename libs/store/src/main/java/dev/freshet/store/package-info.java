/**
 * All of Freshet's durable state, in one PostgreSQL schema. {@link dev.freshet.store.Store} is the way in; the
 * migration under {@code dev/freshet/store/migration} holds the tables and the functions that write them.
 */
@NullMarked
package dev.freshet.store;

import org.jspecify.annotations.NullMarked;
