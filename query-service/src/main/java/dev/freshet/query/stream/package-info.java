/** Results of any size, as NDJSON or Arrow. Each is computed and encoded a piece at a time, as its client takes them. */
@NullMarked
package dev.freshet.query.stream;

import org.jspecify.annotations.NullMarked;
