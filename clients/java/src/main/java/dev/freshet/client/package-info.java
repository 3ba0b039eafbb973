/** The Java client. Start with {@code Freshet}. The packages below this one are generated from the OpenAPI document. */
@NullMarked
package dev.freshet.client;

import org.jspecify.annotations.NullMarked;
