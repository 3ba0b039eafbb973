package dev.freshet.columns.text;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.value.Utf8;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Time zones: offsets, the IANA database's Area/Place names, and the common abbreviations. */
public final class Zones {
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2})(?::(\\d{1,2})(?::(\\d{1,2}))?|(\\d\\d))?");
    private static final Pattern POSIX =
            Pattern.compile("(?:[a-z]{3,}+)?([+-]?)(\\d{1,2})(?::([0-5]?\\d)(?::([0-5]?\\d))?)?");
    private static final int MAX_OFFSET_HOURS = 15;

    /** Abbreviations are looked up first: to PostgreSQL, CET is an offset and not the zone of that name. */
    private static final Map<String, String> NAMES = ZoneId.getAvailableZoneIds().stream()
            .filter(name -> !name.startsWith("SystemV/"))
            .collect(Collectors.toUnmodifiableMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

    private Zones() {}

    /** Reads a zone in lower case. None at all means UTC. */
    static ZoneId read(@Nullable String zone, Spelling spelling) {
        if (zone == null) {
            return ZoneOffset.UTC;
        }
        Matcher parts = OFFSET.matcher(zone);
        ZoneId found = parts.matches() ? offset(parts, spelling) : find(zone);
        if (found == null) {
            throw new FreshetException(ErrorCode.INVALID_VALUE, "time zone not recognized in " + spelling.quoted())
                    .withHint("Give an offset such as +02:00, or a name such as Europe/Paris.");
        }
        return found;
    }

    /** The zone of {@code AT TIME ZONE}. As in POSIX, an offset such as {@code UTC+3} or {@code +3} is west of Greenwich. */
    public static ZoneRules named(String name) {
        return named(name, false);
    }

    /** As {@link #named}, but a bare offset such as {@code +3} is east of Greenwich. */
    public static ZoneRules namedOrIso(String name) {
        return named(name, name.startsWith("+") || name.startsWith("-"));
    }

    /** The offset that an abbreviation such as PST stands for. */
    public static ZoneOffset abbreviated(String name) {
        ZoneOffset offset = findAbbreviated(name.toLowerCase(Locale.ROOT));
        if (offset == null) {
            throw unknown(name);
        }
        return offset;
    }

    /** How many microseconds the zone is ahead of UTC at a finite instant. */
    public static long offsetAt(ZoneRules zone, long instant) {
        return zone.getOffset(Instant.ofEpochSecond(unixSeconds(instant))).getTotalSeconds()
                * DateTimes.MICROS_PER_SECOND;
    }

    /** The instant of a finite local timestamp. Its range is not checked. */
    public static long instant(ZoneRules zone, long local) {
        return local - offsetOfLocal(zone, LocalDateTime.ofEpochSecond(unixSeconds(local), 0, ZoneOffset.UTC));
    }

    /** Microseconds ahead of UTC. A time that a change of clocks skips or repeats takes the lesser offset. */
    static long offsetOfLocal(ZoneRules zone, LocalDateTime local) {
        ZoneOffsetTransition change = zone.getTransition(local);
        ZoneOffset offset = change == null
                ? zone.getOffset(local)
                : change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter();
        return offset.getTotalSeconds() * DateTimes.MICROS_PER_SECOND;
    }

    private static long unixSeconds(long timestamp) {
        return Math.floorDiv(timestamp, DateTimes.MICROS_PER_SECOND) + DateTimes.UNIX_EPOCH_DAYS * 86_400;
    }

    private static ZoneRules named(String name, boolean iso) {
        String lower = name.toLowerCase(Locale.ROOT);
        ZoneId found = find(lower);
        if (found != null) {
            return found.getRules();
        }
        Matcher parts = POSIX.matcher(lower);
        if (!parts.matches() || number(parts.group(2)) > MAX_OFFSET_HOURS) {
            throw unknown(name);
        }
        int seconds = (number(parts.group(2)) * 60 + number(parts.group(3))) * 60 + number(parts.group(4));
        return ZoneOffset.ofTotalSeconds(parts.group(1).equals("-") == iso ? -seconds : seconds)
                .getRules();
    }

    private static @Nullable ZoneId find(String zone) {
        ZoneOffset offset = findAbbreviated(zone);
        String name = NAMES.get(zone);
        return offset != null || name == null ? offset : ZoneId.of(name);
    }

    private static FreshetException unknown(String name) {
        byte[] bytes = Utf8.encode(name);
        return new FreshetException(
                        ErrorCode.INVALID_VALUE,
                        "time zone " + Excerpt.quote(bytes, 0, bytes.length) + " not recognized")
                .withHint("Give a name such as Europe/Paris.");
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

    private static @Nullable ZoneOffset findAbbreviated(String zone) {
        Integer hours = switch (zone) {
            case "hst" -> -10;
            case "pst", "akdt" -> -8;
            case "pdt", "mst" -> -7;
            case "mdt", "cst" -> -6;
            case "cdt", "est" -> -5;
            case "edt", "ast" -> -4;
            case "z", "zulu", "utc", "gmt", "wet" -> 0;
            case "bst", "cet", "met" -> 1;
            case "cest", "eet", "ist", "sast" -> 2;
            case "eest", "eat" -> 3;
            case "hkt", "awst" -> 8;
            case "nzst" -> 12;
            case "nzdt" -> 13;
            case "akst" -> -9;
            case "jst", "kst" -> 9;
            case "aest" -> 10;
            case "aedt" -> 11;
            default -> null;
        };
        return hours == null ? null : ZoneOffset.ofHours(hours);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
