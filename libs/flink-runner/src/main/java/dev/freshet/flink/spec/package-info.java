/** What a view's owner and its job tell each other. Both run the same build, so none of it is a stored format. */
@NullMarked
package dev.freshet.flink.spec;

import org.jspecify.annotations.NullMarked;
