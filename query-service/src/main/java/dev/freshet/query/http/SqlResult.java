package dev.freshet.query.http;

import java.util.List;

/** The shape of what {@link JsonBody#table} writes, for the OpenAPI document. */
record SqlResult(List<ResultColumn> columns, List<List<Object>> rows, long time, List<String> notices) {
    record ResultColumn(String name, String type) {}
}
