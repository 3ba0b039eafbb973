package dev.freshet.store.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FreeSpaceTest {
    private record Taken(int start, int length) {}

    @Test
    void nothingOverlapsAndAllComesBack() {
        Random random = new Random(1);
        FreeSpace space = new FreeSpace();
        BitSet used = new BitSet();
        List<Taken> taken = new ArrayList<>();
        for (int step = 0; step < 5000 || !taken.isEmpty(); step++) {
            if (step < 5000 && random.nextInt(200) >= taken.size()) {
                int length = 1 + random.nextInt(20);
                int start = (int) space.take(length);
                assertThat(used.get(start, start + length).isEmpty()).isTrue();
                used.set(start, start + length);
                taken.add(new Taken(start, length));
            } else {
                Taken gone = taken.remove(random.nextInt(taken.size()));
                space.release(gone.start(), gone.length());
                used.clear(gone.start(), gone.start() + gone.length());
            }
            assertThat(space.end()).isEqualTo(used.length()).isLessThan(2000);
        }
    }
}
