/**
 * Subsources, as functions of their mirror's rows. They keep no state: a row that goes is cast again, and so takes with
 * it exactly the row or the error that it brought.
 */
@NullMarked
package dev.freshet.transform.subsource;

import org.jspecify.annotations.NullMarked;
