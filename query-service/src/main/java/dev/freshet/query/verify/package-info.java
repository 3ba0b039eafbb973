/**
 * {@code VERIFY SUBSOURCE}. The catalog stages a twin of the subsource, which is copied from upstream and then follows the
 * same stream. At any time at which both can be read they stand at one upstream position, so they must be equal. Nothing
 * here knows the kind of source.
 */
@NullMarked
package dev.freshet.query.verify;

import org.jspecify.annotations.NullMarked;
