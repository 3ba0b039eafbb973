/** An upstream table as ingest describes it and the catalog pins it. */
@NullMarked
package dev.freshet.model.upstream;

import org.jspecify.annotations.NullMarked;
