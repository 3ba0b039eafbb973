/**
 * Batches at rest. A frame is little-endian:
 *
 * <pre>
 * 0   "FRSH"
 * 4   format version (2 bytes)
 * 6   compression (2): 0 for none, 1 for zstd
 * 8   length of the body before compression (4)
 * 12  CRC-32C of everything else in the frame (4)
 * 16  the body: any number of sections, each a tag (8) and an Arrow IPC stream
 * </pre>
 *
 * <p>Arrow fields follow the layout, not the SQL type, which the catalog holds. A column is an {@code int64} named
 * {@code long}, a {@code binary} named {@code bytes}, or for decimals three fields: {@code unscaled} ({@code int64}),
 * {@code scale} ({@code int8}) and {@code wide} ({@code binary}: a scale of 4 bytes, then big-endian two's complement
 * digits). The last field is {@code diff}. The streams are built on the heap with Arrow's metadata classes, so a column
 * costs one array copy each way.
 */
@NullMarked
package dev.freshet.store.format;

import org.jspecify.annotations.NullMarked;
