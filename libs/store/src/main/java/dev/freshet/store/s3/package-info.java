/**
 * Blobs in S3.
 *
 * <p>A store keeps them in a folder of its own, named by its identity, and records that folder. A key does not say where
 * its blob is: the store's table is asked first. So S3 can be turned on at any time, and a move changes one row.
 *
 * <p>A process may outlive a move, or the day on which S3 was turned on. It therefore compares its folder with the
 * recorded one after it writes a blob, before it deletes any, and before it calls one missing. A move dooms every loose
 * blob, so a write that passed that check just before cannot be committed after it.
 *
 * <p>Only {@link dev.freshet.store.s3.S3Connection} and what it makes touch the SDK, which a store without S3 never loads.
 */
@NullMarked
package dev.freshet.store.s3;

import org.jspecify.annotations.NullMarked;
