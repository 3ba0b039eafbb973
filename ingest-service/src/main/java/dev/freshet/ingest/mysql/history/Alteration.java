package dev.freshet.ingest.mysql.history;

import dev.freshet.ingest.mysql.history.Layout.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one ALTER TABLE does to a layout. As in the server, its clauses name old columns, and AFTER names new ones. */
final class Alteration {
    private static final String[] KEYS = {
        "CONSTRAINT", "PRIMARY", "INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR INDEX", "FOREIGN", "CHECK"
    };

    /** Each ends the statement, and may have commas of its own. */
    private static final String[] HARMLESS_ENDINGS = {
        "ORDER BY",
        "ADD PARTITION",
        "COALESCE PARTITION",
        "ANALYZE PARTITION",
        "CHECK PARTITION",
        "OPTIMIZE PARTITION",
        "REBUILD PARTITION",
        "PARTITION BY",
        "REMOVE PARTITIONING"
    };

    private static final String[] HARMLESS = ("ALTER,ALGORITHM,LOCK,FORCE,DISABLE KEYS,"
                    + "ENABLE KEYS,WITH VALIDATION,WITHOUT VALIDATION")
            .split(",", -1);

    private static final String[] OPTIONS = ("ENGINE,COMMENT,AUTO_INCREMENT,DEFAULT,CHARACTER SET,CHARSET,COLLATE,"
                    + "ROW_FORMAT,KEY_BLOCK_SIZE,STATS_AUTO_RECALC,STATS_PERSISTENT,STATS_SAMPLE_PAGES,COMPRESSION,"
                    + "PAGE_COMPRESSED,PAGE_COMPRESSION_LEVEL,ENCRYPTION,ENCRYPTED,ENCRYPTION_KEY_ID,TABLESPACE,"
                    + "AUTOEXTEND_SIZE,MAX_ROWS,MIN_ROWS,AVG_ROW_LENGTH,PACK_KEYS,CHECKSUM")
            .split(",", -1);

    /** A column that is added or defined anew, with the rest of its clause. */
    private record Placement(Slot slot, List<Token> definition) {}

    private final Layout layout;
    private final String database;
    private final boolean foldsNames;

    /** What becomes of each old column that stays. */
    private final Map<Slot, Slot> kept = new LinkedHashMap<>();

    private final List<Placement> placements = new ArrayList<>();
    private TableName table;
    private @Nullable String keyIndex;
    private @Nullable Unfollowable obstacle;

    Alteration(Layout layout, String database, boolean foldsNames) {
        this.layout = layout;
        this.database = database;
        this.foldsNames = foldsNames;
        table = layout.table();
        keyIndex = layout.keyIndex();
        layout.slots().forEach(slot -> kept.put(slot, slot));
    }

    /** All the clauses are read even if one is an obstacle, since the resync needs the new names. */
    Layout apply(Words clauses) {
        do {
            if (clauses.startsWith(HARMLESS_ENDINGS) || reorganizesRanges(new Words(clauses.rest()))) {
                break;
            }
            try {
                read(clauses.before(",").before("PARTITION BY").before("REMOVE PARTITIONING"));
            } catch (Unfollowable e) {
                obstacle = obstacle == null ? e : obstacle;
            }
        } while (clauses.skipPast(","));
        List<Slot> slots = new ArrayList<>(kept.values());
        if (obstacle != null) {
            throw obstacle.leaving(new Layout(table, slots, keyIndex, layout.from()));
        }
        placements.forEach(placement -> place(placement, slots));
        return new Layout(table, slots, keyIndex, layout.from());
    }

    /** New lists may leave values out, whose rows are then deleted. */
    private static boolean reorganizesRanges(Words words) {
        return words.take("REORGANIZE PARTITION")
                && words.skipPast("INTO")
                && !words.group().contains("VALUES IN");
    }

    private void read(Words clause) {
        if (clause.contains("SYSTEM VERSIONING", "PERIOD FOR", "PARTITION")) {
            throw clause.notUnderstood();
        } else if (clause.take("ADD")) {
            add(clause);
        } else if (clause.take("DROP")) {
            drop(clause);
        } else if (clause.take("CHANGE")) {
            redefine(clause, true);
        } else if (clause.take("MODIFY")) {
            redefine(clause, false);
        } else if (clause.take("RENAME COLUMN")) {
            existing(clause)
                    .filter(slot -> clause.take("TO"))
                    .ifPresent(slot -> kept.put(slot, slot.renamed(clause.name())));
        } else if (clause.take("RENAME INDEX", "RENAME KEY")) {
            clause.take("IF EXISTS");
            if (clause.name().equalsIgnoreCase(layout.keyIndex()) && clause.take("TO")) {
                keyIndex = clause.name();
            }
        } else if (clause.startsWith(OPTIONS)) {
            checkEngine(clause);
        } else if (!clause.isEmpty() && !clause.startsWith(HARMLESS)) {
            if (!clause.take("RENAME TO", "RENAME AS", "RENAME =", "RENAME")) {
                throw clause.notUnderstood();
            }
            table = clause.table(database).folded(foldsNames);
        }
    }

    private void add(Words clause) {
        if (clause.startsWith(KEYS)) {
            if (clause.contains("PRIMARY KEY")) {
                throw new Unfollowable("it got a primary key, which may have replaced NULLs");
            }
            return;
        }
        clause.take("COLUMN");
        boolean unlessThere = clause.take("IF NOT EXISTS");
        for (Words column : clause.startsWith("(") ? clause.group().items() : List.of(clause)) {
            if (column.startsWith(KEYS)) {
                add(column);
                continue;
            }
            String name = column.name();
            if (!unlessThere || find(layout.slots(), name).isEmpty()) {
                placements.add(new Placement(new Slot(name, null), column.rest()));
            }
        }
    }

    private void drop(Words clause) {
        if (clause.take("INDEX", "KEY", "CONSTRAINT") || clause.startsWith("PRIMARY")) {
            clause.take("IF EXISTS");
            layout.checkWithout(clause.name());
            return;
        }
        if (clause.startsWith(KEYS)) {
            return;
        }
        clause.take("COLUMN");
        existing(clause).ifPresent(slot -> {
            kept.remove(slot);
            if (slot.followed() != null) {
                throw new Unfollowable("column \"" + slot.name() + "\" was dropped");
            }
        });
    }

    /** Even the same type may change values, as NOT NULL does in a lenient session. */
    private void redefine(Words clause, boolean renames) {
        clause.take("COLUMN");
        existing(clause).ifPresent(slot -> {
            Slot changed = renames ? slot.renamed(clause.name()) : slot;
            kept.put(slot, changed);
            placements.add(new Placement(changed, clause.rest()));
            if (slot.followed() != null || followsGenerated()) {
                throw new Unfollowable("column \"" + slot.name() + "\" was defined anew");
            }
        });
    }

    private boolean followsGenerated() {
        return layout.slots().stream()
                .anyMatch(slot ->
                        slot.followed() != null && slot.followed().column().generated());
    }

    private static void checkEngine(Words options) {
        if (options.skipPast("ENGINE")) {
            options.take("=");
            String engine = options.name();
            if (!engine.equalsIgnoreCase("InnoDB")) {
                throw new Unfollowable("its engine is now " + engine);
            }
        }
    }

    /** Reads the name of an old column, which may be absent only after IF EXISTS. */
    private Optional<Slot> existing(Words clause) {
        boolean optional = clause.take("IF EXISTS");
        Optional<Slot> slot = find(layout.slots(), clause.name());
        if (slot.isEmpty() && !optional) {
            throw clause.notUnderstood();
        }
        return slot;
    }

    private static void place(Placement placement, List<Slot> slots) {
        List<Token> words = placement.definition();
        int last = words.size() - 1;
        Slot slot = placement.slot();
        if (last > 0 && words.get(last - 1).is("AFTER")) {
            slots.remove(slot);
            Slot before = find(slots, words.get(last).text()).orElseThrow(new Words(words)::notUnderstood);
            slots.add(slots.indexOf(before) + 1, slot);
        } else if (last > 0 && words.get(last).is("FIRST")) {
            slots.remove(slot);
            slots.add(0, slot);
        } else if (!slots.contains(slot)) {
            slots.add(slot);
        }
    }

    private static Optional<Slot> find(List<Slot> slots, String name) {
        return slots.stream().filter(slot -> slot.name().equalsIgnoreCase(name)).findFirst();
    }
}
