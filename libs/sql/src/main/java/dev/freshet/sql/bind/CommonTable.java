package dev.freshet.sql.bind;

import dev.freshet.sql.syntax.FromItem;

/** What a name from {@code WITH} stands for. */
interface CommonTable {
    /** Its rows, for one place that names it. */
    Output read(FromItem.Named reference, Environment place);
}
