/** Values as PostgreSQL's {@code to_json} gives them. */
@NullMarked
package dev.freshet.columns.json;

import org.jspecify.annotations.NullMarked;
