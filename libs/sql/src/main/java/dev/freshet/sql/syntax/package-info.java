/**
 * Statements as they were written, with no name looked up. A position counts the request's characters from 1. Trees are
 * shallow enough to be walked recursively.
 */
@NullMarked
package dev.freshet.sql.syntax;

import org.jspecify.annotations.NullMarked;
