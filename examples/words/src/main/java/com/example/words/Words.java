package com.example.words;

import dev.freshet.plugin.Call;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.BreakIterator;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;

/**
 * A row for each word of a text, in lower case.
 *
 * <pre>
 * CREATE SUBSOURCE review_words AS SELECT id, body FROM shop.public.reviews
 *   TRANSFORM USING words (column = 'body', language = 'de')
 *   RETURNS (id int, word text)
 * </pre>
 */
public final class Words implements Plugin {
    @Override
    public String name() {
        return "words";
    }

    @Override
    public Set<String> parameters() {
        return Set.of("column", "language");
    }

    @Override
    public Transform prepare(Call call) {
        // Each of these two lines refuses a statement that lacks what it asks for.
        String column = call.input(call.parameter("column"), String.class).name();
        call.output("word", String.class);

        Locale language =
                Locale.forLanguageTag(call.optionalParameter("language").orElse("en"));
        // One thread uses a transform at a time, so it may keep what is not thread-safe.
        BreakIterator boundaries = BreakIterator.getWordInstance(language);
        return (input, output) -> {
            String text = input.get(column, String.class);
            if (text == null) {
                return;
            }
            boundaries.setText(text);
            int start = 0;
            for (int end = boundaries.next(); end != BreakIterator.DONE; end = boundaries.next()) {
                if (Character.isLetterOrDigit(text.codePointAt(start))) {
                    String word = text.substring(start, end).toLowerCase(language);
                    // The other columns of RETURNS come from the input columns of their names.
                    output.set("word", word).keyspaceId(firstBytes(word)).emit();
                }
                start = end;
            }
        };
    }

    /** With these as keyspace ids, each key range is a range of the alphabet. */
    private static long firstBytes(String word) {
        return ByteBuffer.wrap(Arrays.copyOf(word.getBytes(StandardCharsets.UTF_8), Long.BYTES))
                .getLong();
    }
}
