/** The catalog service: it changes what exists, and keeps time and retention moving. */
@NullMarked
package dev.freshet.catalog;

import org.jspecify.annotations.NullMarked;
