package dev.freshet.benchmarks.serving;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The least that a WebFlux route can do. {@link Lookups} adds it to the server that it starts. */
@RestController
public class ConstantRoute {
    static final String PATH = "/constant";
    static final String ANSWER = "the same as ever";

    @GetMapping(PATH)
    public String constant() {
        return ANSWER;
    }
}
