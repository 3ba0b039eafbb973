/** Connections to MySQL and MariaDB. One driver serves both, and the server is asked which it is. */
@NullMarked
package dev.freshet.ingest.mysql.connection;

import org.jspecify.annotations.NullMarked;
