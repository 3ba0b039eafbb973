package dev.freshet.launcher.client.shell;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** What Tab offers. The word before the cursor's tells which kind of name is due. */
record Completion(Names names) implements Completer {
    private static final Pattern TOKEN = Pattern.compile("\\\\d|" + Names.PART + "(?:\\." + Names.PART + ")*+|\\S");
    private static final Set<String> BEFORE_RELATION =
            words("from join table view subsource alias compact for set \\d");
    private static final Set<String> STATEMENTS =
            words("alter compact create drop explain select show table values verify with");
    private static final Set<String> KEYWORDS = words("""
            advance alias all analyze and between boundary by cascade case create distinct else end except exists from
            full group having history hold index intersect join kafka lateral left like limit live materialized mysql
            not null offset order over partition pause postgres rebuild recursive rename replace resume resync returns
            right rollback schema secret select source subsource table tables then transform union using view when where
            with""");

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        offers(Word.at(line.line(), line.cursor())).forEach(offer -> candidates.add(new Candidate(offer)));
    }

    /** The spellings that the word could grow into. A name that needs quotes is also found without them. */
    Set<String> offers(Word word) {
        String typed = word.word();
        Set<String> offers = new TreeSet<>();
        // A Tab at the start of a line indents it, as in text that is pasted.
        String thisLine = word.before().substring(word.before().lastIndexOf('\n') + 1);
        if (!(thisLine + typed).isBlank()) {
            possible(word).stream()
                    .filter(name -> bare(name).startsWith(bare(typed)))
                    .filter(name -> !name.startsWith("public.") || typed.contains("."))
                    // A name that upstream chose must not give orders to the terminal.
                    .filter(name -> name.chars().noneMatch(Character::isISOControl))
                    .forEach(offers::add);
        }
        return offers;
    }

    private Collection<String> possible(Word word) {
        List<String> before = tokens(word.before());
        String previous = before.isEmpty() ? ";" : before.get(before.size() - 1);
        if (previous.equals(";")) {
            return inCaseOf(word, STATEMENTS);
        }
        if (previous.equals("source")) {
            return names.sources();
        }
        if (previous.equals("hold")) {
            return names.holds();
        }
        Map<String, List<String>> relations = names.relations();
        List<String> possible = new ArrayList<>(relations.keySet());
        if (!BEFORE_RELATION.contains(previous)) {
            possible.addAll(columns(word, relations));
            possible.addAll(inCaseOf(word, KEYWORDS));
        }
        return possible;
    }

    /** The columns of the relations that the input names, also under their aliases; of all, if it names none. */
    private static List<String> columns(Word word, Map<String, List<String>> relations) {
        List<String> tokens = tokens(word.before() + " " + word.line().substring(word.cursor()));
        tokens.removeIf("as"::equals);
        int dot = word.word().lastIndexOf('.');
        String qualifier = word.word().substring(0, dot + 1);
        List<String> columns = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index++) {
            List<String> nameAndAlias = tokens.subList(index, Math.min(index + 2, tokens.size()));
            if (dot < 0 || nameAndAlias.contains(folded(qualifier.substring(0, dot)))) {
                relations.getOrDefault(tokens.get(index), List.of()).forEach(name -> columns.add(qualifier + name));
            }
        }
        if (dot < 0 && columns.isEmpty()) {
            relations.values().forEach(columns::addAll);
        }
        return columns;
    }

    private static List<String> tokens(String text) {
        return new ArrayList<>(TOKEN.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(Completion::folded)
                .toList());
    }

    private static List<String> inCaseOf(Word word, Set<String> keywords) {
        boolean lower =
                !word.word().isEmpty() && Character.isLowerCase(word.word().charAt(0));
        return keywords.stream()
                .map(keyword -> lower ? keyword : keyword.toUpperCase(Locale.ROOT))
                .toList();
    }

    private static String folded(String name) {
        return name.contains("\"") ? name : name.toLowerCase(Locale.ROOT);
    }

    private static String bare(String name) {
        return name.replace("\"", "").toLowerCase(Locale.ROOT);
    }

    private static Set<String> words(String text) {
        return Set.copyOf(Stream.of(text.split("\\s+")).toList());
    }
}
