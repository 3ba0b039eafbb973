/** The state of sources and relations, as metrics. */
@NullMarked
package dev.freshet.catalog.meters;

import org.jspecify.annotations.NullMarked;
