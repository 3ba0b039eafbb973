package dev.freshet.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.mysql.TestMysql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Transfers run in MySQL and readers audit them, while Freshet and MySQL are killed. */
@Tag("long")
class MysqlKillTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int KILLS = Integer.getInteger("kills", 8);

    @AutoClose
    private final TestMysql server = TestMysql.start(Map.of("max_binlog_size", "256K"));

    @AutoClose
    private final Twins twins = new Twins();

    private final Random random = new Random(SEED);
    private final MysqlBank bank = new MysqlBank(server.newDatabase());
    private final Audit audit = new Audit(bank::acknowledgedMoves);
    private final List<Loop> loops = new ArrayList<>();

    @Test
    void noReadIsTornOrGoesBackAndTheEndEqualsUpstream() throws Exception {
        List<MysqlBank.Teller> tellers = Stream.of("first", "second")
                .map(name -> bank.new Teller(name, random.nextLong()))
                .toList();
        tellers.forEach(teller -> loops.add(new Loop(Duration.ofMillis(30), teller)));
        try {
            bank.follow(twins.api(0));
            for (int lane : Deployment.LANES) {
                loops.add(new Loop(Duration.ofMillis(100), audit.reader(lane, twins.api(lane), random.nextLong())));
            }
            for (int kill = 0; kill < KILLS; kill++) {
                awaitProgress();
                if (kill % 4 == 2) {
                    server.kill();
                    server.restart();
                } else {
                    twins.kill(kill % 4 == 3);
                }
            }
            awaitProgress();
        } finally {
            loops.forEach(Loop::close);
        }
        Loop.check(loops);
        tellers.forEach(MysqlBank.Teller::leave);
        audit.assertEveryModeWasAnswered();
        Deployment.LANES.forEach(lane -> bank.assertSame(twins.api(lane)));
        twins.assertNothingWasCopiedAgain();
        System.out.printf(
                "%d kills of seed %d, %d transactions, %s%n", KILLS, SEED, bank.acknowledgedMoves() / 2, audit);
    }

    private void awaitProgress() {
        long committed = bank.acknowledgedMoves();
        await().atMost(FreshetProcess.PATIENCE).pollInSameThread().untilAsserted(() -> {
            Loop.check(loops);
            assertThat(Deployment.LANES).as(audit::toString).allMatch(lane -> audit.movesSeen(lane) > committed + 20);
        });
    }
}
