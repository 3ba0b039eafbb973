/**
 * The transform service, which turns each source's change log into its mirrors and subsources. It talks to nothing but the store.
 */
@NullMarked
package dev.freshet.transform;

import org.jspecify.annotations.NullMarked;
