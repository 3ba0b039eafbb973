package dev.freshet.service.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.service.settings.Role;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;

@Tag("long")
class StuckShutdownTest {
    static final class Stuck implements DisposableBean {
        final CountDownLatch freed = new CountDownLatch(1);

        @Override
        public void destroy() throws InterruptedException {
            freed.await();
        }
    }

    @Test
    @Timeout(300)
    void aBeanThatNeverClosesDoesNotKeepTheProcess() throws InterruptedException {
        ConfigurableApplicationContext context =
                ServiceRunner.start(Role.GATEWAY, Stuck.class, "--freshet.port=0", "--freshet.limits.shutdown-grace=0");
        Stuck stuck = context.getBean(Stuck.class);
        try {
            ServiceRunner.stop(context);

            assertThat(context.isClosed()).as("closing has begun").isTrue();
            assertThat(context.isActive()).as("closing has not ended").isTrue();
        } finally {
            stuck.freed.countDown();
        }
    }
}
