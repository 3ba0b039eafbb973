/** The query service, which maintains views and serves reads. */
@NullMarked
package dev.freshet.query;

import org.jspecify.annotations.NullMarked;
