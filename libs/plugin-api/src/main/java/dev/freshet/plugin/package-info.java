/**
 * What a plugin is compiled against. It needs nothing but the JDK.
 *
 * <p>A plugin implements {@link dev.freshet.plugin.Plugin}. Freshet implements {@link dev.freshet.plugin.Row} and
 * {@link dev.freshet.plugin.Output}, which may gain methods; a jar that was built against one release runs on all
 * later ones.
 */
@NullMarked
package dev.freshet.plugin;

import org.jspecify.annotations.NullMarked;
