/** What each kind of upstream implements. Nothing here, or in what implements it, writes to the store. */
@NullMarked
package dev.freshet.ingest.upstream;

import org.jspecify.annotations.NullMarked;
