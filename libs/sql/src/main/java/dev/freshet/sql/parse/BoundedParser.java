package dev.freshet.sql.parse;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.parse.SqlParser.StatementContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContext;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.dfa.DFAState;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The generated parser, with limits on its stack, on the work of looking ahead, and on what it remembers. */
final class BoundedParser extends SqlParser {
    private static final int MAX_RULE_DEPTH = 400;
    private static final int MAX_LOOKAHEAD_STEPS = 1_000_000;
    private static final int MAX_CACHED_STATES = 5_000;

    private static volatile Decisions shared = new Decisions();

    private final Decisions decisions = shared;
    private int depth;
    private int lookaheadSteps;

    private BoundedParser(List<Token> tokens) {
        super(new CommonTokenStream(new ListTokenSource(tokens)));
        removeErrorListeners();
        setErrorHandler(new BailErrorStrategy());
        setInterpreter(new Lookahead());
    }

    /** Parses the tokens of one statement, which end with EOF. */
    static StatementContext parse(List<Token> tokens, Function<Token, FreshetException> syntaxError) {
        try {
            return parse(tokens, PredictionMode.SLL);
        } catch (ParseCancellationException quickModeFailed) {
            try {
                return parse(tokens, PredictionMode.LL);
            } catch (ParseCancellationException failure) {
                RecognitionException cause = (RecognitionException) Objects.requireNonNull(failure.getCause());
                throw syntaxError.apply(cause.getOffendingToken());
            }
        }
    }

    private static StatementContext parse(List<Token> tokens, PredictionMode mode) {
        BoundedParser parser = new BoundedParser(tokens);
        parser.getInterpreter().setPredictionMode(mode);
        return parser.singleStatement().statement();
    }

    @Override
    public void enterRule(ParserRuleContext context, int state, int rule) {
        descend();
        super.enterRule(context, state, rule);
    }

    @Override
    public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
        descend();
        super.enterRecursionRule(context, state, rule, precedence);
    }

    @Override
    public void exitRule() {
        depth--;
        super.exitRule();
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        depth--;
        super.unrollRecursionContexts(parent);
    }

    private void descend() {
        if (++depth > MAX_RULE_DEPTH) {
            throw tooDeep();
        }
    }

    private FreshetException tooDeep() {
        return Refusals.tooDeep(Trees.position(getCurrentToken()));
    }

    /** What earlier parses learned. ANTLR's own cache only grows, so this one is replaced when it is full. */
    private static final class Decisions {
        final DFA[] automata = new DFA[_ATN.getNumberOfDecisions()];
        final PredictionContextCache contexts = new PredictionContextCache();
        final AtomicInteger states = new AtomicInteger();

        Decisions() {
            Arrays.setAll(automata, decision -> new DFA(_ATN.getDecisionState(decision), decision));
        }
    }

    /** Looking ahead through a subquery keeps a stack of its own, which ANTLR walks recursively. */
    private final class Lookahead extends ParserATNSimulator {
        Lookahead() {
            super(BoundedParser.this, _ATN, decisions.automata, decisions.contexts);
        }

        @Override
        protected ATNConfig ruleTransition(ATNConfig config, RuleTransition transition) {
            int calls = 0;
            for (PredictionContext stack = config.context; stack != null; stack = stack.getParent(0)) {
                calls++;
            }
            if (calls > MAX_RULE_DEPTH || ++lookaheadSteps > MAX_LOOKAHEAD_STEPS) {
                throw tooDeep();
            }
            return super.ruleTransition(config, transition);
        }

        @Override
        protected DFAState addDFAState(DFA automaton, DFAState state) {
            if (decisions.states.incrementAndGet() == MAX_CACHED_STATES) {
                shared = new Decisions();
            }
            return super.addDFAState(automaton, state);
        }
    }
}
