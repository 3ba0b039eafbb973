/** Real MariaDB and MySQL servers for tests. */
@NullMarked
package dev.freshet.testkit.mysql;

import org.jspecify.annotations.NullMarked;
