/** Encryption of secrets, under a key that the store never sees. */
@NullMarked
package dev.freshet.service.secret;

import org.jspecify.annotations.NullMarked;
