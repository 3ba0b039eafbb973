package dev.freshet.launcher.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ListAssert;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The installed Chromium, with no window and no network beyond loopback. One serves all the tests of a JVM. */
final class Browser implements AutoCloseable {
    /** Only a fault takes this long. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static RemoteWebDriver driver;

    private final Api server;

    Browser(Api server) {
        this.server = server;
        startOnce();
    }

    /** Goes to an address within the console, such as {@code sql}. */
    void open(String route) {
        visit("/#/" + route);
    }

    void visit(String path) {
        driver.get(server.url() + path);
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Clicks the first element that a selector finds with some text in it, as soon as there is one. */
    void click(String selector, String text) {
        whenUsable(selector, text, WebElement::click);
    }

    void type(String selector, CharSequence... keys) {
        whenUsable(selector, "", field -> field.sendKeys(keys));
    }

    /** Waits until the texts of what a selector finds pass a check. Runs of white space count as one space. */
    void expect(String selector, Consumer<ListAssert<String>> check) {
        eventually(() -> check.accept(assertThat(this.<List<String>>evaluate(
                        "[...document.querySelectorAll(arguments[0])].map(found => found.innerText.replace(/\\s+/g, ' ').trim())",
                        selector))
                .as(selector)));
    }

    /** Waits until the table on the screen has these very cells. */
    void expectRows(List<List<String>> rows) {
        eventually(() -> assertThat(
                        this.<List<List<String>>>evaluate(
                                "[...document.querySelectorAll('tbody tr')].map(row => [...row.cells].map(cell => cell.querySelector('.null') ? null : cell.textContent))"))
                .isEqualTo(rows));
    }

    /** Waits until the graph has exactly these links, each as {@code from > to}. */
    void expectLinks(String... links) {
        eventually(() -> assertThat(links("path")).containsExactlyInAnyOrder(links));
    }

    List<String> links(String selector) {
        return evaluate(
                "[...document.querySelectorAll('.links ' + arguments[0])].map(link => link.dataset.from + ' > ' + link.dataset.to)",
                selector);
    }

    /** The value of a JavaScript expression, or of its promise. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T evaluate(String expression, Object... arguments) {
        return (T) driver.executeScript("return " + expression, arguments);
    }

    /** If the check never passes, the page is left as a picture in {@code target}. */
    void eventually(Runnable check) {
        try {
            await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInSameThread().untilAsserted(check::run);
        } catch (RuntimeException failure) {
            saveScreenshot();
            throw failure;
        }
    }

    /** Leaves the page, and fails if it threw or broke its Content-Security-Policy. */
    @Override
    public void close() {
        driver.executeScript("sessionStorage.clear()");
        List<String> complaints = complaints();
        driver.get("about:blank");
        complaints();
        assertThat(complaints).isEmpty();
    }

    /** What the browser has logged since the last call, but for the API's refusals, which tests bring about. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
                .toList();
    }

    private void whenUsable(String selector, String text, Consumer<WebElement> action) {
        eventually(() -> {
            try {
                action.accept(driver.findElements(By.cssSelector(selector)).stream()
                        .filter(element -> element.getText().contains(text))
                        .findFirst()
                        .orElseThrow(() -> new NoSuchElementException(selector + " with the text " + text)));
            } catch (NoSuchElementException | StaleElementReferenceException | ElementNotInteractableException notYet) {
                throw new AssertionError(notYet);
            }
        });
    }

    private static void saveScreenshot() {
        try {
            Files.write(Path.of("target", "console-failure.png"), driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized void startOnce() {
        if (driver != null) {
            return;
        }
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium", "chromium-browser", "google-chrome")
                        .toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1360,1000",
                        "--force-prefers-reduced-motion",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING"));
        try {
            driver = new RemoteWebDriver(startChromedriver(), options, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Selenium's own service leaves its process running when it is stopped from a shutdown hook. */
    private static URL startChromedriver() throws IOException {
        int port = Workspace.freePort();
        Process process = new ProcessBuilder(Programs.require("chromedriver").toString(), "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(
                        Path.of("target", "chromedriver-" + port + ".log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                if (driver != null) {
                    driver.quit();
                }
            } finally {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            }
        }));
        Api chromedriver = new Api(port);
        await().atMost(PATIENCE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> chromedriver.get("/status").status() == 200);
        return URI.create(chromedriver.url()).toURL();
    }
}
