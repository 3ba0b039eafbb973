package dev.freshet.query.feed;

import dev.freshet.query.rows.Selection;
import dev.freshet.query.rows.ValueFormat;

/** All that decides a feed's bytes. Subscribers to one topic share them. */
public record Topic(Selection selection, ValueFormat format, Framing framing) {}
