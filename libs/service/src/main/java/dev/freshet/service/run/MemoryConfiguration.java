package dev.freshet.service.run;

import dev.freshet.columns.sort.Paging;
import dev.freshet.service.meters.Meters;
import dev.freshet.service.meters.Metric;
import dev.freshet.service.settings.MemorySettings;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.spill.DiskPager;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The memory budget of a process that holds rows. */
@Configuration(proxyBeanMethods = false)
class MemoryConfiguration {
    @Bean
    MemorySettings memorySettings(Environment environment) {
        return MemorySettings.bind(Binder.get(environment));
    }

    @Bean
    DiskPager diskPager(MemorySettings memory, Settings settings) {
        return new DiskPager(memory.budgetBytes(), memory.folder(settings), memory.limitBytes());
    }

    @Bean
    DisposableBean paging(DiskPager pager, Meters meters) {
        Paging.install(pager);
        Meters.Scope scope = meters.open();
        scope.watch(Metric.MEMORY_BUDGET_BYTES.of(), pager::budgetBytes);
        scope.watch(Metric.MEMORY_USED_BYTES.of(), pager::heapBytes);
        scope.watch(Metric.SPILL_USED_BYTES.of(), pager::diskBytes);
        scope.watch(Metric.SPILL_WRITTEN_BYTES.of(), pager::writtenBytes);
        scope.watch(Metric.SPILL_READ_BYTES.of(), pager::readBytes);
        return () -> {
            scope.close();
            Paging.uninstall(pager);
        };
    }
}
