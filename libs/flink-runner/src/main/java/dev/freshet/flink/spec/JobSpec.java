package dev.freshet.flink.spec;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.partition.PartitionedPlan;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.View;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.s3.BlobSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * All that a job is built from.
 *
 * @param types of the view and of each input, by id, as they were planned with
 */
public record JobSpec(
        String storeUrl,
        UUID storeIdentity,
        BlobSettings blobs,
        String leaseResource,
        long leaseEpoch,
        long viewId,
        String viewName,
        Map<Long, List<Type>> types,
        PartitionedPlan plan)
        implements Serializable {
    public JobSpec {
        types = Map.copyOf(types);
    }

    public static Map<Long, List<Type>> typesOf(View view, Catalog catalog) {
        return Stream.concat(Stream.of(view.id()), view.inputs().stream())
                .flatMap(id -> catalog.find(Relation.class, id).stream())
                .collect(Collectors.toMap(Relation::id, Relation::types));
    }

    /** For the job's own argument, which only its submitter can set. */
    public static JobSpec decode(String text) {
        try (ObjectInputStream in = new ObjectInputStream(
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text))))) {
            return (JobSpec) in.readObject();
        } catch (IOException | ClassNotFoundException failure) {
            throw new IllegalArgumentException("the argument is not a job of this version of Freshet", failure);
        }
    }

    public String encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(bytes))) {
            out.writeObject(this);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    public Lease lease() {
        return new Lease(leaseResource, leaseEpoch);
    }

    /** Leaves out the store's URL, which is secret. */
    @Override
    public String toString() {
        return "the job of " + viewName;
    }
}
