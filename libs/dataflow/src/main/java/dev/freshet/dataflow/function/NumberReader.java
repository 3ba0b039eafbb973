package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Picks a number's sign and digits out of text. Like PostgreSQL, it passes over what does not fit the template. */
final class NumberReader {
    private final NumberTemplate template;
    private final int[] text;
    private final StringBuilder digits = new StringBuilder();
    private int next;
    private int sign;
    private int whole;

    /** The digits read after the point, or -1 before it. */
    private int fraction = -1;

    NumberReader(NumberTemplate template, String text) {
        this.template = template;
        this.text = text.codePoints().toArray();
    }

    BigDecimal read() {
        if (template.has("EEEE") || template.isRoman()) {
            throw Errors.invalid("\"EEEE\" and \"RN\" are not supported for input");
        }
        for (String item : template.items()) {
            switch (item) {
                case "9", "0", "." -> readPlace(!item.equals("."));
                case "," -> next += !template.has("FM") && peek() == ',' ? 1 : 0;
                case "L" -> skipDecoration(1);
                case "TH", "th" -> skipDecoration(template.has(".") || sign < 0 ? 0 : 2);
                case "MI", "PL", "SG" -> {
                    if (!acceptSign(item.equals("MI") ? "-" : item.equals("PL") ? "+" : "+-")) {
                        skipDecoration(1);
                    }
                }
                case "FM", "S", "PR", "V", "B", "C", "SP" -> {}
                default -> next++;
            }
        }
        if (digits.isEmpty()) {
            throw Errors.invalid("invalid input syntax for type numeric: \" \"");
        } else if (new BigInteger(digits.toString())
                        .compareTo(BigInteger.TEN.pow(template.whole() + template.shift() + Math.max(0, fraction)))
                >= 0) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "numeric field overflow");
        }
        BigDecimal value = new BigDecimal(new BigInteger(digits.toString()), Math.max(0, fraction));
        value = template.has("V")
                ? value.multiply(DecimalMaths.power(BigDecimal.TEN, BigDecimal.valueOf(-template.shift())))
                : value;
        return sign < 0 ? value.negate() : value;
    }

    private void readPlace(boolean isDigitPlace) {
        next += peek() == ' ' ? 1 : 0;
        if (sign == 0 && isDigitPlace && whole == 0 && fraction <= 0) {
            acceptSign(template.has("PR") ? "+-<" : "+-");
        }
        boolean taken = isDigit(peek()) || (peek() == '.' && fraction < 0 && template.has("."));
        if (isDigit(peek()) && fraction == template.fraction()) {
            next++;
            return;
        } else if (taken) {
            digits.append(isDigit(peek()) ? Character.toString(peek()) : "");
            whole += isDigit(peek()) && fraction < 0 ? 1 : 0;
            fraction += fraction >= 0 || peek() == '.' ? 1 : 0;
        }
        boolean signMayFollow = sign == 0 && !digits.isEmpty();
        if (taken) {
            next++;
            if (signMayFollow && template.has("S")) {
                acceptSign("+-");
            }
        } else if (!(signMayFollow && template.placesSign() && acceptSign("+-"))) {
            next++;
        }
    }

    private boolean acceptSign(String signs) {
        boolean found = signs.indexOf(peek()) >= 0;
        if (found) {
            sign = text[next++] == '+' ? 1 : -1;
        }
        return found;
    }

    private void skipDecoration(int most) {
        for (int count = 0; count < most && "0123456789.,+-".indexOf(peek()) < 0; count++) {
            next++;
        }
    }

    private int peek() {
        return next < text.length ? text[next] : -1;
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
