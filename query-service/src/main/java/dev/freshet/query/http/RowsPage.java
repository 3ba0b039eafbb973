package dev.freshet.query.http;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of what {@link JsonBody#page} writes, for the OpenAPI document. */
record RowsPage(List<Map<String, Object>> rows, @Nullable String next, long time, List<String> notices) {}
