/**
 * Where a batch's bytes lie: in its row if they are few, otherwise in blobs written before the commit.
 *
 * <p>A blob is entered in the table of loose blobs before it is written. The commit that refers to it takes it out, and
 * the one that ends that reference puts it back. So whatever a crash orphans is found without listing the blobs. The
 * collector dooms a loose blob before deleting it, and a commit that comes later than that is refused.
 */
@NullMarked
package dev.freshet.store.payload;

import org.jspecify.annotations.NullMarked;
