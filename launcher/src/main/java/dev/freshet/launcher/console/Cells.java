package dev.freshet.launcher.console;

/** Text as a terminal lays it out. */
final class Cells {
    private Cells() {}

    /** Spells out control characters, which would break a table's lines or give orders to the terminal. */
    static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            switch (character) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (Character.isISOControl(character)) {
                        shown.append("\\x%02X".formatted((int) character));
                    } else {
                        shown.append(character);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** How many cells printable text fills. */
    static int width(String text) {
        return text.codePoints().map(Cells::width).sum();
    }

    private static int width(int character) {
        int type = Character.getType(character);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (character >= 0x1100 && character <= 0x115F) // Hangul's leading consonants
                || (character >= 0x2E80 && character <= 0xA4CF) // Chinese and Japanese
                || (character >= 0xAC00 && character <= 0xD7A3) // Hangul's syllables
                || (character >= 0xF900 && character <= 0xFAFF)
                || (character >= 0xFF01 && character <= 0xFF60) // full-width forms
                || (character >= 0x1F300 && character <= 0x1FAFF) // emoji
                || (character >= 0x20000 && character <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
