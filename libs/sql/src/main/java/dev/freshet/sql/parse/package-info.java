/**
 * Turns text into statements. {@link Scanner} makes tokens, the generated parser makes a tree of nearly any PostgreSQL
 * query, and the readers turn what Freshet can run into syntax records and refuse the rest by name. Size, depth and
 * work are all bounded, and no message repeats a string literal, which may be a secret.
 */
@NullMarked
package dev.freshet.sql.parse;

import org.jspecify.annotations.NullMarked;
