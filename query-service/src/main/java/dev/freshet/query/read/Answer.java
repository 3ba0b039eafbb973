package dev.freshet.query.read;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import java.util.Iterator;
import java.util.List;

/**
 * What a statement gives.
 *
 * @param rows computed as they are taken, so taking them may fail. A row with diff n stands for n copies of it.
 */
public record Answer(List<Field> columns, Iterator<Batch> rows, long time, List<String> notices) {}
