/** The relations of the schema {@code freshet}, which describe Freshet itself. */
@NullMarked
package dev.freshet.query.system;

import org.jspecify.annotations.NullMarked;
