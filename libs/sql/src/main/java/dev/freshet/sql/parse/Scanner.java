package dev.freshet.sql.parse;

import java.util.regex.Pattern;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * PostgreSQL's lexical rules. Where an operator, a nested comment or a dollar string ends is awkward to say in an ANTLR
 * lexer, and takes it quadratic time on some inputs. A token's text is its value: folded, unquoted and unescaped.
 */
final class Scanner {
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
    private static final Pattern MAY_END_IN_SIGN = Pattern.compile("[~!@#%^&|`?]");
    private static final int MAX_OPERATOR_LENGTH = 63;

    private final Characters input;
    private final Quotes quotes;

    Scanner(Characters input) {
        this.input = input;
        this.quotes = new Quotes(input);
    }

    /** The next token; at the end of the text, EOF. */
    Token next() {
        skipSpaceAndComments();
        int start = input.index();
        int first = input.peek();
        if (first == Characters.END) {
            return token(Token.EOF, "", start);
        }
        if (first == '\'') {
            return token(SqlParser.STRING, quotes.string(start, false), start);
        }
        if (first == '"') {
            return token(SqlParser.QUOTED_IDENTIFIER, quotes.identifier(), start);
        }
        if (first == '$') {
            return Characters.isDigit(input.peek(1))
                    ? parameter(start)
                    : token(SqlParser.STRING, quotes.dollarString(), start);
        }
        if (Characters.isDigit(first) || (first == '.' && Characters.isDigit(input.peek(1)))) {
            return number(start);
        }
        if (Characters.isLetter(first)) {
            return word(start);
        }
        if (Characters.isFalseSpace(first)) {
            // PostgreSQL would take it for part of a name, and then complain of something else.
            throw Refusals.syntax(
                            "syntax error at the invisible character U+%04X (%s)"
                                    .formatted(first, Character.getName(first)),
                            start + 1)
                    .withHint("Replace it with a plain space. A name that holds it needs double quotes.");
        }
        return isOperatorCharacter(first) ? operator(start) : punctuation(start);
    }

    private void skipSpaceAndComments() {
        while (true) {
            input.skipWhile(Characters::isSpace);
            if (input.skip("--")) {
                input.skipWhile(character -> !Characters.isNewline(character));
            } else if (input.isAt("/*")) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    private void skipBlockComment() {
        int start = input.index();
        int depth = 0;
        do {
            if (input.skip("/*")) {
                depth++;
            } else if (input.skip("*/")) {
                depth--;
            } else if (input.take() == Characters.END) {
                throw Refusals.syntax("unterminated /* comment", start + 1);
            }
        } while (depth > 0);
    }

    private Token word(int start) {
        input.skipWhile(next -> Characters.isLetter(next) || Characters.isDigit(next) || next == '$');
        String word = fold(input.since(start));
        if (input.peek() == '\'' && word.equals("e")) {
            return token(SqlParser.STRING, quotes.string(start, true), start);
        }
        if (input.peek() == '\'' && (word.equals("b") || word.equals("x"))) {
            throw Refusals.unsupported("a bit string", start + 1);
        }
        if (word.equals("u") && (input.isAt("&'") || input.isAt("&\""))) {
            throw Refusals.unsupported("U& quoting", start + 1).withHint("Write the characters themselves.");
        }
        return token(Keywords.tokenType(word), word, start);
    }

    /** PostgreSQL folds only ASCII letters in a UTF-8 database. */
    private static String fold(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] < 0x80) {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }

    private Token parameter(int start) {
        input.take();
        input.skipWhile(Characters::isDigit);
        refuseTrailingLetter("a parameter", start);
        return token(SqlParser.PARAMETER, input.since(start), start);
    }

    private Token number(int start) {
        int type = SqlParser.INTEGER;
        input.skipWhile(Characters::isDigit);
        if (input.skip(".")) {
            type = SqlParser.DECIMAL;
            input.skipWhile(Characters::isDigit);
        }
        int firstDigit = input.peek(1) == '+' || input.peek(1) == '-' ? 2 : 1;
        if ((input.peek() == 'e' || input.peek() == 'E') && Characters.isDigit(input.peek(firstDigit))) {
            type = SqlParser.DECIMAL;
            input.seek(input.index() + firstDigit);
            input.skipWhile(Characters::isDigit);
        }
        refuseTrailingLetter("a number", start);
        return token(type, input.since(start), start);
    }

    private void refuseTrailingLetter(String what, int start) {
        if (Characters.isLetter(input.peek())) {
            throw Refusals.syntax("trailing junk after " + what, start + 1);
        }
    }

    private Token operator(int start) {
        while (isOperatorCharacter(input.peek()) && !input.isAt("--") && !input.isAt("/*")) {
            input.take();
            if (input.index() - start > MAX_OPERATOR_LENGTH) {
                throw Refusals.syntax("operator too long", start + 1);
            }
        }
        String symbol = input.since(start);
        // So that a<-1 compares with a negative number.
        if (!MAY_END_IN_SIGN.matcher(symbol).find()) {
            while (symbol.length() > 1 && (symbol.endsWith("+") || symbol.endsWith("-"))) {
                symbol = symbol.substring(0, symbol.length() - 1);
            }
            input.seek(start + symbol.length());
        }
        int type = switch (symbol) {
            case "+" -> SqlParser.PLUS;
            case "-" -> SqlParser.MINUS;
            case "*" -> SqlParser.STAR;
            case "/" -> SqlParser.SLASH;
            case "%" -> SqlParser.PERCENT;
            case "^" -> SqlParser.CARET;
            case "=" -> SqlParser.EQUALS;
            case "=>" -> SqlParser.ARROW;
            case "<", ">", "<=", ">=", "<>", "!=" -> SqlParser.COMPARISON;
            default -> SqlParser.OPERATOR;
        };
        return token(type, symbol.equals("!=") ? "<>" : symbol, start);
    }

    private Token punctuation(int start) {
        int type = switch (input.take()) {
            case '(' -> SqlParser.OPEN;
            case ')' -> SqlParser.CLOSE;
            case '[' -> SqlParser.OPEN_BRACKET;
            case ']' -> SqlParser.CLOSE_BRACKET;
            case ',' -> SqlParser.COMMA;
            case '.' -> SqlParser.DOT;
            case ';' -> SqlParser.SEMICOLON;
            case ':' -> input.skip(":") ? SqlParser.DOUBLE_COLON : SqlParser.COLON;
            default -> throw Refusals.syntax("syntax error at an unexpected character", start + 1);
        };
        return token(type, input.since(start), start);
    }

    private static boolean isOperatorCharacter(int character) {
        return character != Characters.END && OPERATOR_CHARACTERS.indexOf(character) >= 0;
    }

    private Token token(int type, String text, int start) {
        if (text.codePoints().anyMatch(Scanner::isForbidden)) {
            throw Refusals.syntax("SQL may not hold a zero byte or an unpaired surrogate", start + 1);
        }
        CommonToken token = new CommonToken(type, text);
        token.setStartIndex(start);
        token.setStopIndex(input.index() - 1);
        return token;
    }

    private static boolean isForbidden(int character) {
        return character == 0 || (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE);
    }
}
