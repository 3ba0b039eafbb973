package dev.freshet.columns.text;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Time zones in input: offsets, the IANA database's Area/Place names, and the common abbreviations. */
final class Zones {
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2})(?::(\\d{1,2})(?::(\\d{1,2}))?|(\\d\\d))?");
    private static final int MAX_OFFSET_HOURS = 15;

    /** Names without an area are left out: to PostgreSQL, CET is an offset and not the zone of that name. */
    private static final Map<String, String> NAMES = ZoneId.getAvailableZoneIds().stream()
            .filter(name -> name.contains("/") && !name.startsWith("SystemV/"))
            .collect(Collectors.toUnmodifiableMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

    private Zones() {}

    /** Reads a zone in lower case. None at all means UTC. */
    static ZoneId read(@Nullable String zone, Spelling spelling) {
        if (zone == null) {
            return ZoneOffset.UTC;
        }
        String name = NAMES.get(zone);
        if (name != null) {
            return ZoneId.of(name);
        }
        Matcher parts = OFFSET.matcher(zone);
        return parts.matches() ? offset(parts, spelling) : ZoneOffset.ofHours(abbreviatedHours(zone, spelling));
    }

    private static ZoneOffset offset(Matcher parts, Spelling spelling) {
        // In +530 the minutes are the last two digits, which the pattern finds by backtracking.
        int hours = number(parts.group(2));
        int minutes = number(parts.group(3)) + number(parts.group(5));
        int seconds = number(parts.group(4));
        if (hours > MAX_OFFSET_HOURS || minutes >= 60 || seconds >= 60) {
            throw spelling.outOfRange("time zone displacement");
        }
        int total = (hours * 60 + minutes) * 60 + seconds;
        return ZoneOffset.ofTotalSeconds(parts.group(1).equals("-") ? -total : total);
    }

    private static int abbreviatedHours(String zone, Spelling spelling) {
        return switch (zone) {
            case "hst" -> -10;
            case "pst" -> -8;
            case "pdt", "mst" -> -7;
            case "mdt", "cst" -> -6;
            case "cdt", "est" -> -5;
            case "edt" -> -4;
            case "z", "zulu", "utc", "gmt", "wet" -> 0;
            case "bst", "cet" -> 1;
            case "cest", "eet" -> 2;
            case "eest" -> 3;
            case "jst" -> 9;
            case "aest" -> 10;
            case "aedt" -> 11;
            default ->
                throw new FreshetException(ErrorCode.INVALID_VALUE, "time zone not recognized in " + spelling.quoted())
                        .withHint("Give an offset such as +02:00, or a name such as Europe/Paris.");
        };
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
