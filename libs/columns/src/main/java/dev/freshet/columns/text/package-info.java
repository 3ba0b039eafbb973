/** PostgreSQL's text input and output for every type, between bytes and columns. What is read at all is read as PostgreSQL reads it; its rarer spellings are refused. */
@NullMarked
package dev.freshet.columns.text;

import org.jspecify.annotations.NullMarked;
