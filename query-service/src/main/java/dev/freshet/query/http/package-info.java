/** The public routes, and the JSON of their answers. */
@NullMarked
package dev.freshet.query.http;

import org.jspecify.annotations.NullMarked;
