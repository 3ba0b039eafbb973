package dev.freshet.launcher.client.shell;

import java.util.List;
import org.jline.reader.CompletingParsedLine;

/** The name that is being typed, with its qualifiers and quotes: the input from {@code start} up to the cursor. */
record Word(String line, int start, int cursor) implements CompletingParsedLine {
    static Word at(String line, int cursor) {
        int end = Math.max(0, Math.min(cursor, line.length()));
        int start = 0;
        boolean inName = false;
        boolean inString = false;
        for (int index = 0; index < end; index++) {
            char character = line.charAt(index);
            inString ^= character == '\'' && !inName;
            inName ^= character == '"' && !inString;
            if (!inName && !inString && !Character.isLetterOrDigit(character) && "_$.\"".indexOf(character) < 0) {
                start = index + 1;
            }
        }
        return new Word(line, start, end);
    }

    /** The input before the word. */
    String before() {
        return line.substring(0, start);
    }

    @Override
    public String word() {
        return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
        return cursor - start;
    }

    @Override
    public int wordIndex() {
        return 0;
    }

    @Override
    public List<String> words() {
        return List.of(word());
    }

    /** Candidates come quoted already. */
    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
        return candidate;
    }

    @Override
    public int rawWordCursor() {
        return wordCursor();
    }

    @Override
    public int rawWordLength() {
        return wordCursor();
    }
}
