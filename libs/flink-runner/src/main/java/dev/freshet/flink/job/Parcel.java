package dev.freshet.flink.job;

import dev.freshet.columns.vector.Batch;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.OutputTag;

/** A batch on its way to one subtask, in the store's own format. Flink serializes only public records by their fields. */
public record Parcel(int channel, int subtask, long time, byte[] frame) {
    static final TypeInformation<Parcel> TYPE = Types.POJO(Parcel.class);

    static Parcel of(int channel, int subtask, long time, Batch batch) {
        return new Parcel(channel, subtask, time, Frame.encode(List.of(new Section(0, List.of(batch)))));
    }

    /** The side output for the parcels of one stage. */
    static OutputTag<Parcel> to(int stage) {
        return new OutputTag<>("to stage " + stage, TYPE);
    }

    Batch batch() {
        return Frame.decode(frame, () -> "a batch from another task")
                .get(0)
                .batches()
                .get(0);
    }
}
