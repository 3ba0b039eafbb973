/** What clients may cost a process, and how they are refused beyond that. */
@NullMarked
package dev.freshet.service.limits;

import org.jspecify.annotations.NullMarked;
