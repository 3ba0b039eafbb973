package dev.freshet.gateway;

import dev.freshet.gateway.console.ConsoleConfiguration;
import dev.freshet.gateway.docs.DocsConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** What applies to every request at the public address, also in one process, where nothing is proxied. */
@Configuration(proxyBeanMethods = false)
@Import({ConsoleConfiguration.class, DocsConfiguration.class})
public class GatewayConfiguration {}
