/**
 * Real PostgreSQL servers for tests, as upstreams, stores and oracles. Start with
 * {@code TestPostgres.shared().newDatabase()}.
 */
@NullMarked
package dev.freshet.testkit;

import org.jspecify.annotations.NullMarked;
