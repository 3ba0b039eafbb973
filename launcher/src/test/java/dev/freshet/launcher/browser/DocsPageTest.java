package dev.freshet.launcher.browser;

import dev.freshet.launcher.harness.SharedServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class DocsPageTest {
    /** It fails as it closes if the page has asked another host for anything. */
    @AutoClose
    private final Browser browser = new Browser(SharedServer.api());

    @Test
    void showsAnExampleAndTriesAnOperation() {
        browser.visit("/docs");
        browser.click(".opblock-summary-control", "listSchemas");
        browser.expect(".response .example", examples -> examples.anyMatch(text -> text.contains("\"sales\"")));

        browser.click("button", "Try it out");
        browser.click("button", "Execute");

        browser.expect(
                ".live-responses-table",
                answers -> answers.singleElement().asString().contains("200", "\"public\""));
    }
}
