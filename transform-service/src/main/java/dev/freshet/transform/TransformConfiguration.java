package dev.freshet.transform;

import dev.freshet.service.lease.LeaseLoop;
import dev.freshet.service.lease.LeaseTiming;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.Store;
import dev.freshet.store.spill.DiskPager;
import dev.freshet.transform.plugin.load.PluginService;
import dev.freshet.transform.plugin.load.Plugins;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.plugin.run.PluginRunner;
import dev.freshet.transform.source.Transformer;
import java.nio.file.Path;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The transform service's beans, alone in a process or beside the other services. */
@Configuration(proxyBeanMethods = false)
public class TransformConfiguration {
    @Bean
    Transformer transformer(Store store, Meters meters, PluginRunner runner) {
        return new Transformer(store, meters, runner);
    }

    @Bean
    PluginRunner pluginRunner(Plugins plugins, Environment environment, DiskPager pager) {
        PluginSettings settings = Binder.get(environment).bindOrCreate("freshet.plugin", PluginSettings.class);
        return new PluginRunner(
                plugins::find, PluginLimits.of(settings.rows(), settings.timeout(), pager.diskCapacityBytes()));
    }

    @Bean
    LeaseLoop<Transformer.Assignment> transformLeases(Store store, LeaseTiming timing, Transformer transformer) {
        return new LeaseLoop<>(store.leases(), timing, transformer.wanted(), transformer::run);
    }

    @Bean
    Plugins plugins(Settings settings) {
        String folder = settings.plugins();
        return new Plugins(folder == null || folder.isEmpty() ? null : Path.of(folder));
    }

    @Bean
    PluginService pluginService(Plugins plugins) {
        return new PluginService(plugins);
    }
}
