/**
 * Requests to change the catalog, however they arrived. Names are exactly as the catalog spells them: nothing here is
 * quoted or folded, and nothing has been looked up yet.
 */
@NullMarked
package dev.freshet.model.command;

import org.jspecify.annotations.NullMarked;
