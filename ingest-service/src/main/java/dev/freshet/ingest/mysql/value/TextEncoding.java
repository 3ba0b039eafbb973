package dev.freshet.ingest.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.ingest.jdbc.Statements;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/** One of the server's character sets. The binlog has text as it is stored, so we convert it, for snapshots too. */
public final class TextEncoding {
    private static final Map<String, String> JAVA_NAMES = Map.ofEntries(
            entry("utf8mb4", "UTF-8"),
            entry("utf8mb3", "UTF-8"),
            entry("utf8", "UTF-8"),
            entry("ucs2", "UTF-16BE"),
            entry("utf16", "UTF-16BE"),
            entry("utf16le", "UTF-16LE"),
            entry("utf32", "UTF-32BE"),
            entry("ascii", "US-ASCII"),
            entry("latin1", "windows-1252"),
            entry("latin2", "ISO-8859-2"),
            entry("latin5", "ISO-8859-9"),
            entry("latin7", "ISO-8859-13"),
            entry("greek", "ISO-8859-7"),
            entry("hebrew", "ISO-8859-8"),
            entry("cp1250", "windows-1250"),
            entry("cp1251", "windows-1251"),
            entry("cp1256", "windows-1256"),
            entry("cp1257", "windows-1257"),
            entry("cp850", "IBM850"),
            entry("cp852", "IBM852"),
            entry("cp866", "IBM866"),
            entry("koi8r", "KOI8-R"),
            entry("koi8u", "KOI8-U"),
            entry("macroman", "x-MacRoman"),
            entry("macce", "x-MacCentralEurope"),
            entry("tis620", "TIS-620"),
            entry("sjis", "Shift_JIS"),
            entry("cp932", "windows-31j"),
            entry("ujis", "EUC-JP"),
            entry("eucjpms", "x-eucJP-Open"),
            entry("euckr", "x-windows-949"),
            entry("gb2312", "GB2312"),
            entry("gbk", "GBK"),
            entry("gb18030", "GB18030"),
            entry("big5", "Big5"));

    /** No UTF-8 has this byte, so text that starts with it is an error of its row. */
    private static final byte NOT_TEXT = (byte) 0xFE;

    private final Charset charset;
    private final boolean latin1;

    private TextEncoding(Charset charset, boolean latin1) {
        this.charset = charset;
        this.latin1 = latin1;
    }

    static Optional<TextEncoding> named(String name) {
        return Optional.ofNullable(JAVA_NAMES.get(name))
                .filter(Charset::isSupported)
                .map(java -> new TextEncoding(Charset.forName(java), name.equals("latin1")));
    }

    /** The character set of each collation's id, which is how the binlog says what a statement is written in. */
    public static IntFunction<Charset> ofCollations(Statements sql) throws SQLException {
        Map<Integer, Charset> charsets = new HashMap<>();
        String query = "SELECT id, character_set_name FROM information_schema.collations WHERE id IS NOT NULL";
        for (Map.Entry<Integer, String> collation : sql.list(query, row -> entry(row.getInt(1), row.getString(2)))) {
            named(collation.getValue()).ifPresent(known -> charsets.put(collation.getKey(), known.charset));
        }
        return id -> charsets.getOrDefault(id, UTF_8);
    }

    void append(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        if (charset.equals(UTF_8)) {
            out.appendBytes(bytes, from, to);
            return;
        }
        try {
            out.appendString(decode(bytes, from, to));
        } catch (CharacterCodingException e) {
            // Its bytes follow, so that different keys stay different.
            out.write(NOT_TEXT);
            out.writeAscii(HexFormat.of().formatHex(bytes, from, to));
            out.endValue();
        }
    }

    private String decode(byte[] bytes, int from, int to) throws CharacterCodingException {
        if (!latin1) {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString();
        }
        // The server's latin1 gives each of the five bytes that Windows leaves out its own number.
        char[] text = new String(bytes, from, to - from, charset).toCharArray();
        for (int at = 0; at < text.length; at++) {
            if (text[at] == '\uFFFD') {
                text[at] = (char) (bytes[from + at] & 0xFF);
            }
        }
        return new String(text);
    }
}
