package dev.freshet.service.settings;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.util.unit.DataSize;

/**
 * How much of the heap rows may take, and where the rest go.
 *
 * @param spillDir without it, the data folder
 * @param spillLimit without it, what the disk has room for
 */
public record MemorySettings(
        @Nullable DataSize memoryBudget,
        @Nullable String spillDir,
        @Nullable DataSize spillLimit) {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    /** What a server takes for its own code and the work in flight, however many rows it has. */
    private static final long WORKING_BYTES = 256 << 20;

    public MemorySettings {
        if (memoryBudget != null && (memoryBudget.toMegabytes() < 1 || memoryBudget.toBytes() > HEAP_BYTES / 4 * 3)) {
            throw invalid("freshet.memory-budget must be from 1MB to three quarters of the heap, which is "
                    + ((HEAP_BYTES / 4 * 3) >> 20) + "MB");
        }
        if (spillLimit != null && spillLimit.toBytes() != 0 && spillLimit.toMegabytes() < 1) {
            throw invalid("freshet.spill-limit must be 0, or a size of at least 1MB, such as 50GB");
        }
        if (spillDir != null
                && !spillDir.isEmpty()
                && !(Files.isDirectory(Path.of(spillDir)) && Files.isWritable(Path.of(spillDir)))) {
            throw invalid("freshet.spill-dir must be a folder that exists and can be written to, and " + spillDir
                    + " is not");
        }
    }

    public static MemorySettings bind(Binder binder) {
        return binder.bindOrCreate("freshet", MemorySettings.class);
    }

    public long budgetBytes() {
        return memoryBudget == null
                ? Math.max(HEAP_BYTES / 8, (HEAP_BYTES - WORKING_BYTES) / 2)
                : memoryBudget.toBytes();
    }

    public Path folder(Settings settings) {
        return (spillDir == null || spillDir.isEmpty() ? settings.dataDirectory() : Path.of(spillDir)).toAbsolutePath();
    }

    public long limitBytes() {
        return spillLimit == null ? Long.MAX_VALUE : spillLimit.toBytes();
    }

    private static FreshetException invalid(String detail) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, detail);
    }
}
