package dev.freshet.dataflow.operator;

import dev.freshet.columns.sort.SortKey;
import java.util.List;

/**
 * How far a scan of an arrangement is already in the order that a sort wants.
 *
 * @param servedKeys how many of the first sort keys its rows come in order on
 */
record ScanOrder(List<Integer> arrangement, int servedKeys, boolean backward) {
    /**
     * @param fixedColumns how many of the arrangement's first columns a seek holds to one value
     * @param chain what lies between the relation and the sort
     */
    static ScanOrder of(List<Integer> arrangement, int fixedColumns, Chain chain, List<SortKey> sortKeys) {
        int served = 0;
        int next = fixedColumns;
        boolean backward = false;
        for (SortKey key : sortKeys) {
            int column = chain.sourceColumn(key.column());
            if (!arrangement.subList(0, next).contains(column)) {
                boolean follows = next < arrangement.size() && arrangement.get(next) == column;
                boolean sameWay = next == fixedColumns || key.descending() == backward;
                // An arrangement has NULLs last, so read backward it has them first.
                if (!follows || !sameWay || key.nullsFirst() != key.descending()) {
                    break;
                }
                backward = key.descending();
                next++;
            }
            served++;
        }
        return new ScanOrder(arrangement, served, backward);
    }
}
