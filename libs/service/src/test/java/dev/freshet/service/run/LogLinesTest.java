package dev.freshet.service.run;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Names and values reach the log inside messages and exceptions, and anybody who can write a row chooses them. */
class LogLinesTest {
    private static final String NAME = "a\r\n2030-01-01T00:00:00.000Z ERROR Forged: \u001b[2J\u009b\u2028é ${x} %n";
    private static final String SHOWN = "a?\n\t2030-01-01T00:00:00.000Z ERROR Forged: ?[2J??é ${x} %n\n";

    @Test
    void aNameCannotStartARecordOrSteerTheTerminal() throws IOException {
        assertThat(record(NAME, null)).endsWith(" WARN  Test: " + SHOWN);
    }

    @Test
    void norCanOneInAnException() throws IOException {
        String text = record("failed", new IllegalStateException(NAME, new IOException(NAME)));

        assertThat(text).contains("IllegalStateException: " + SHOWN, "IOException: " + SHOWN, "\tat dev.freshet.");
        assertThat(text.lines().skip(1)).allMatch(line -> line.startsWith("\t"));
    }

    private static String record(String message, @Nullable Throwable failure) throws IOException {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        PatternLayout layout = new PatternLayout();
        layout.setContext(context);
        layout.setPattern(
                PropertiesLoaderUtils.loadProperties(new ClassPathResource("defaults.properties", ServiceRunner.class))
                        .getProperty("logging.pattern.console"));
        layout.start();
        return layout.doLayout(new LoggingEvent("", context.getLogger("Test"), Level.WARN, message, failure, null));
    }
}
