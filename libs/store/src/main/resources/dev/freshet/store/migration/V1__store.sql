-- Times are microseconds since 1970. Sessions have this schema as their search path and run READ COMMITTED.
--
-- Every write is one autocommit statement, so no lock outlives a round trip, and a function that raises writes nothing.
-- Locks are taken in one order: the lease, the clock, anything else. Whoever locks more than one collection holds the
-- clock. Each function checks its conditions on rows that it has locked, and can be repeated after an unknown outcome.
--
-- Rows that change all the time have room on their page and no index on a column that changes, so updates stay HOT.

CREATE TABLE identity (
    id        uuid NOT NULL,
    cloned_in text -- of a clone: where it was when it got this id
);
INSERT INTO identity VALUES (gen_random_uuid());

CREATE TABLE clock (
    time         bigint NOT NULL,
    catalog_time bigint NOT NULL,
    catalog_from bigint NOT NULL DEFAULT 0 -- earlier catalogs have been forgotten
) WITH (fillfactor = 10);
INSERT INTO clock VALUES (extract(epoch FROM clock_timestamp()) * 1000000, 0);

CREATE SEQUENCE lease_epoch;

-- The epoch is a key, so that a takeover waits for the writes that share its lock and a renewal does not.
CREATE TABLE lease (
    epoch      bigint PRIMARY KEY,
    resource   text NOT NULL UNIQUE,
    holder     bigint NOT NULL, -- the advisory lock of the holder's session
    token      uuid NOT NULL,
    expires_at timestamptz NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE catalog_transaction (
    time       bigint PRIMARY KEY,
    token      uuid NOT NULL UNIQUE,
    next_id    bigint NOT NULL,
    who        text NOT NULL,
    statements jsonb NOT NULL
);

CREATE TABLE catalog_record (
    id         bigint NOT NULL,
    valid_from bigint NOT NULL,
    valid_to   bigint,
    kind       text NOT NULL,
    definition text NOT NULL,
    phase      text NOT NULL CHECK (phase IN ('staged', 'live', 'retired')),
    phase_from bigint NOT NULL, -- when it entered the phase or, if later, its name got its present meaning
    lifetime   bigint, -- of a staged object
    successor  bigint, -- of a retired relation that was replaced
    PRIMARY KEY (id, valid_from)
);

CREATE TABLE retired_source (
    id             bigint PRIMARY KEY,
    definition     text NOT NULL,
    sealed_options text NOT NULL
);

CREATE TABLE collection (
    id             bigint PRIMARY KEY,
    kind           text NOT NULL CHECK (kind IN ('mirror', 'subsource', 'view')),
    source_id      bigint, -- of a mirror
    inputs         bigint[] NOT NULL,
    fed_by         bigint, -- the mirror that a subsource follows; null until it starts, and while it is broken
    created_at     bigint NOT NULL,
    since          bigint, -- null until it starts
    exact_from     bigint, -- its start, or the last change that was folded: no earlier time can be told apart
    compacted_to   bigint NOT NULL DEFAULT 0, -- by COMPACT, so what came before is folded however little that saves
    last_change    bigint,
    view_upper     bigint,
    wake_at        bigint, -- when a view changes next even if no input does
    ends_at        bigint, -- when a relation was retired: its upper stops there
    heir           bigint NOT NULL, -- its newest generation, which may be itself; that one's retention and holds count
    retain         bigint, -- in microseconds; null for the server's setting
    token          uuid,
    row_count      bigint NOT NULL DEFAULT 0,
    error_count    bigint NOT NULL DEFAULT 0,
    update_count   bigint NOT NULL DEFAULT 0,
    change_count   bigint NOT NULL DEFAULT 0, -- every update that was ever committed; compaction leaves it alone
    batch_count    bigint NOT NULL DEFAULT 0,
    byte_count     bigint NOT NULL DEFAULT 0,
    drifted_at     bigint, -- when a mirror's names were last seen to be out of date
    job_id         text, -- of a view on Flink: its latest job, and what its owner last saw of that
    job_state      text,
    job_loaded     boolean NOT NULL DEFAULT false, -- whether the job has built its operators' state
    failed_at      bigint, -- when a view failed, or a mirror went stale
    failure_code   text,
    failure_detail text,
    failure_hint   text
) WITH (fillfactor = 30);

CREATE TABLE batch (
    collection_id bigint NOT NULL,
    last_time     bigint NOT NULL,
    first_time    bigint NOT NULL,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    row_count     bigint NOT NULL,
    error_count   bigint NOT NULL,
    update_count  bigint NOT NULL,
    byte_count    bigint NOT NULL,
    error_frames  integer NOT NULL, -- how many frames hold errors: always the last ones
    blobs         text[] NOT NULL,
    inline        bytea,
    PRIMARY KEY (collection_id, last_time)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

-- A collection's contents at a recent time, so that loading it need not go through all the history that it keeps. It
-- only repeats what the batches say, and is always later than exact_from.
CREATE TABLE checkpoint (
    collection_id bigint PRIMARY KEY,
    last_time     bigint NOT NULL,
    update_count  bigint NOT NULL,
    byte_count    bigint NOT NULL,
    error_frames  integer NOT NULL,
    blobs         text[] NOT NULL,
    inline        bytea
);

-- The least time that one kind of reader in one process needs of a collection. Only live_reader_hold counts.
CREATE TABLE reader_hold (
    holder          bigint NOT NULL, -- the advisory lock of the process's session
    collection_id   bigint NOT NULL,
    reader          text NOT NULL,
    refuses_compact boolean NOT NULL, -- if not, COMPACT may move since past it, and only the folding waits
    time            bigint NOT NULL,
    taken_at        timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    PRIMARY KEY (collection_id, holder, reader)
) WITH (fillfactor = 30);

CREATE TABLE blob (
    key  text PRIMARY KEY,
    data bytea NOT NULL
);

-- Blobs that no batch refers to: not yet, or no longer. Once doomed, a blob cannot be committed.
CREATE TABLE loose_blob (
    key        text PRIMARY KEY,
    expires_at timestamptz NOT NULL,
    doomed     boolean NOT NULL DEFAULT false
);
CREATE INDEX ON loose_blob (expires_at);

-- Where the blobs are that the table blob lacks.
CREATE TABLE blob_place (
    folder       text,                                    -- s3://bucket/prefix/identity
    keep         interval NOT NULL DEFAULT '1 day',       -- how long a blob then outlives its batch, for backups
    stamps       text[] NOT NULL DEFAULT '{}',            -- the latest that this store wrote to the folder
    shared_until timestamptz NOT NULL DEFAULT '-infinity' -- a copy of this store has stamped it too, so none is deleted
);
INSERT INTO blob_place DEFAULT VALUES;

-- Ingest's end of a change log.
CREATE TABLE log (
    source_id       bigint PRIMARY KEY,
    writer          uuid,
    head_sequence   bigint NOT NULL DEFAULT 0,
    logged_sequence bigint NOT NULL DEFAULT 0, -- the last boundary
    logged_position bigint NOT NULL DEFAULT 0,
    upstream_time   bigint NOT NULL DEFAULT 0,
    resume_state    text,
    resume_history  text NOT NULL DEFAULT ''
) WITH (fillfactor = 30);

-- Transform's end, in a row of its own so that neither waits for the other.
CREATE TABLE log_cursor (
    source_id        bigint PRIMARY KEY,
    applied_sequence bigint NOT NULL DEFAULT 0,
    applied_position bigint NOT NULL DEFAULT 0,
    applied_at       bigint NOT NULL,
    upstream_time    bigint,
    trimmed_sequence bigint NOT NULL DEFAULT 0,
    token            uuid
) WITH (fillfactor = 30);

CREATE TABLE log_entry (
    source_id         bigint NOT NULL,
    sequence          bigint NOT NULL,
    upstream_position bigint, -- null for a piece of a transaction
    upstream_time     bigint,
    plain_bytes       bigint NOT NULL,
    data              bytea NOT NULL,
    PRIMARY KEY (source_id, sequence)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE TABLE snapshot (
    mirror_id         bigint PRIMARY KEY,
    id                uuid NOT NULL UNIQUE,
    source_id         bigint NOT NULL,
    after_sequence    bigint NOT NULL,
    upstream_position bigint, -- null until it is finished
    piece_count       bigint NOT NULL DEFAULT 0,
    loaded_rows       bigint NOT NULL DEFAULT 0,
    estimated_rows    bigint NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE snapshot_piece (
    snapshot_id uuid NOT NULL,
    number      bigint NOT NULL,
    blob        text NOT NULL,
    byte_count  bigint NOT NULL,
    PRIMARY KEY (snapshot_id, number)
);

-- Every table that claims blobs must be named here: an object in S3 that is neither used nor loose is deleted.
CREATE VIEW used_blob AS
SELECT unnest(blobs) AS key FROM batch UNION ALL SELECT unnest(blobs) FROM checkpoint UNION ALL SELECT blob FROM snapshot_piece;
CREATE VIEW s3_blob AS SELECT key FROM used_blob EXCEPT SELECT key FROM blob;

CREATE TABLE source_status (
    source_id          bigint NOT NULL,
    stage              text NOT NULL,
    state              text NOT NULL DEFAULT 'starting',
    failure_code       text,
    failure_detail     text,
    failure_hint       text,
    retained_log_bytes bigint,
    last_error         text, -- outlasts the failure or the resync that it caused
    last_error_at      timestamptz,
    PRIMARY KEY (source_id, stage)
) WITH (fillfactor = 50);

-- These bytes are compressed already.
ALTER TABLE batch ALTER inline SET STORAGE EXTERNAL;
ALTER TABLE checkpoint ALTER inline SET STORAGE EXTERNAL;
ALTER TABLE blob ALTER data SET STORAGE EXTERNAL;
ALTER TABLE log_entry ALTER data SET STORAGE EXTERNAL;
-- A vacuum after a large load would write each page again, only to mark it visible.
ALTER TABLE blob SET (toast.autovacuum_vacuum_insert_threshold = -1);

-- Leases -------------------------------------------------------------------------------------------------------------

CREATE FUNCTION conflict(p_reason text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING ERRCODE = 'FRCON', MESSAGE = p_reason;
END $$;

CREATE FUNCTION hold_lease(p_epoch bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM lease WHERE epoch = p_epoch FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'the lease with epoch % has ended', p_epoch USING ERRCODE = 'FRLEA';
    END IF;
END $$;

-- The new epoch, or no row while another holder lives and renews.
CREATE FUNCTION acquire_lease(p_resource text, p_holder bigint, p_token uuid, p_millis bigint)
RETURNS SETOF bigint LANGUAGE plpgsql AS $$
DECLARE
    v_expiry timestamptz := clock_timestamp() + p_millis * interval '1 millisecond';
BEGIN
    INSERT INTO lease VALUES (nextval('lease_epoch'), p_resource, p_holder, p_token, v_expiry) ON CONFLICT DO NOTHING;
    UPDATE lease SET epoch = nextval('lease_epoch'), holder = p_holder, token = p_token, expires_at = v_expiry
    WHERE resource = p_resource AND token <> p_token AND (expires_at <= clock_timestamp() OR NOT holder_lives(holder));
    RETURN QUERY SELECT epoch FROM lease WHERE resource = p_resource AND token = p_token;
END $$;

CREATE FUNCTION holder_lives(p_holder bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM pg_locks
        WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = p_holder);
END $$;

-- Readers' holds -----------------------------------------------------------------------------------------------------

CREATE VIEW live_reader_hold AS SELECT * FROM reader_hold WHERE expires_at > clock_timestamp() AND holder_lives(holder);

-- Replaces a process's rows, and gives the since of their collections. With the clock held, since has either passed a
-- row's time already or will see the row.
CREATE FUNCTION keep_reader_holds(
    p_holder bigint, p_ids bigint[], p_readers text[], p_refusing boolean[], p_times bigint[], p_millis bigint
) RETURNS TABLE (id bigint, since bigint) LANGUAGE plpgsql AS $$
BEGIN
    -- A crash of the store ends the session, and so the holds. The clock is not held through a flush for them.
    SET LOCAL synchronous_commit = off;
    PERFORM FROM clock FOR UPDATE;
    DELETE FROM reader_hold
    WHERE holder = p_holder AND (collection_id, reader) NOT IN (SELECT * FROM unnest(p_ids, p_readers));
    INSERT INTO reader_hold
    SELECT p_holder, needed.*, clock_timestamp(), clock_timestamp() + p_millis * interval '1 millisecond'
    FROM unnest(p_ids, p_readers, p_refusing, p_times) needed
    ON CONFLICT (collection_id, holder, reader) DO UPDATE SET time = excluded.time, expires_at = excluded.expires_at;
    RETURN QUERY SELECT c.id, c.since FROM collection c WHERE c.id = ANY (p_ids) AND c.since IS NOT NULL;
END $$;

-- The earliest time that a reader needs of a collection, or null.
CREATE FUNCTION read_from(p_collection bigint) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT min(time) FROM live_reader_hold WHERE collection_id = p_collection);
END $$;

-- The timeline -------------------------------------------------------------------------------------------------------

-- The clock stays locked until the caller commits, so times become visible in order.
CREATE FUNCTION take_time(p_notify boolean DEFAULT true) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_time bigint;
BEGIN
    UPDATE clock SET time = greatest(time + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint)
    RETURNING time INTO v_time;
    IF p_notify THEN
        NOTIFY freshet;
    END IF;
    RETURN v_time;
END $$;

CREATE VIEW named_hold AS
SELECT id, (definition::jsonb ->> 'time')::bigint AS time, relation::bigint AS heir
FROM (SELECT * FROM catalog_record WHERE kind = 'hold' AND valid_to IS NULL OFFSET 0) hold,
     jsonb_array_elements_text(definition::jsonb -> 'keeps') relation;

-- Since moves only here and in force_since, with the clock held, as it is by whoever takes a hold. It becomes the least
-- of what the retention allows, what is held, and p_limits: how far each collection and the views on it have come.
CREATE FUNCTION advance_since(p_ids bigint[], p_limits bigint[], p_retain bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_clock bigint;
BEGIN
    -- A crash that undoes this only keeps more history, so the clock is not held through a flush.
    SET LOCAL synchronous_commit = off;
    SELECT time INTO v_clock FROM clock FOR UPDATE;
    WITH named AS MATERIALIZED (
        SELECT heir, min(time) AS time FROM named_hold GROUP BY heir
    ), readers AS MATERIALIZED (
        SELECT c.id, c.heir, h.time FROM live_reader_hold h JOIN collection c ON c.id = h.collection_id
    ), target AS (
        SELECT c.id, least(
            reached.time,
            CASE WHEN c.kind <> 'mirror' THEN v_clock - coalesce(newest.retain, p_retain) END,
            named.time,
            -- A generation lasts until its successor's since passes the switch, so its readers hold the later ones too.
            (SELECT min(time) FROM readers WHERE heir = c.heir AND id <= c.id)) AS time
        FROM unnest(p_ids, p_limits) reached(id, time) JOIN collection c USING (id)
        LEFT JOIN collection newest ON newest.id = c.heir LEFT JOIN named ON named.heir = c.heir
    )
    UPDATE collection c SET since = target.time FROM target WHERE c.id = target.id AND c.since < target.time;
    IF FOUND THEN
        NOTIFY freshet;
    END IF;
END $$;

-- A catalog transaction's part in since; both arguments give times by collection. Its new holds need p_held to be
-- readable, and its COMPACTs move every generation of p_compacted. It has checked the named holds and the views itself.
CREATE FUNCTION force_since(p_held jsonb, p_compacted jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM jsonb_each(p_held) JOIN collection ON id = key::bigint WHERE since > value::bigint) THEN
        PERFORM conflict('since has passed the time of a new hold');
    ELSIF EXISTS (
        SELECT FROM jsonb_each(p_compacted) JOIN collection c ON c.heir = key::bigint
        JOIN live_reader_hold h ON h.collection_id = c.id
        WHERE h.refuses_compact AND greatest(h.time, c.since) < value::bigint
    ) THEN
        PERFORM conflict('a reader holds what is to be compacted');
    END IF;
    UPDATE collection SET since = greatest(since, value::bigint), compacted_to = greatest(compacted_to, value::bigint)
    FROM jsonb_each(p_compacted) WHERE heir = key::bigint AND since IS NOT NULL;
END $$;

-- The stored size of the changes after a time, in every generation of some relations.
CREATE FUNCTION bytes_after(p_heirs bigint[], p_time bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(sum(b.byte_count), 0) FROM collection c JOIN batch b ON b.collection_id = c.id
        WHERE c.heir = ANY (p_heirs) AND b.last_time > p_time);
END $$;

-- The first time at or after a view's stored upper at which an input may have changed; null if none has.
CREATE FUNCTION next_input_change(p_inputs bigint[], p_upper bigint) RETURNS bigint LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT min(greatest(b.first_time, p_upper))
        FROM unnest(p_inputs) input, LATERAL (
            SELECT first_time FROM batch
            WHERE collection_id = input AND last_time >= p_upper ORDER BY last_time LIMIT 1) b);
END $$;

-- Collections --------------------------------------------------------------------------------------------------------

CREATE FUNCTION claim_blobs(p_keys text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_claimed bigint;
BEGIN
    DELETE FROM loose_blob WHERE key = ANY (p_keys) AND NOT doomed;
    GET DIAGNOSTICS v_claimed = ROW_COUNT;
    IF v_claimed <> cardinality(p_keys) THEN
        PERFORM conflict('the blobs of a batch were collected before its commit');
    END IF;
END $$;

-- They stay a little, for the readers that have listed them. A slower one lists the batches again.
CREATE FUNCTION loosen_blobs(p_keys text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO loose_blob (key, expires_at)
    SELECT unnest(p_keys), clock_timestamp() + greatest(interval '30 seconds', CASE WHEN folder IS NOT NULL THEN keep END)
    FROM blob_place;
END $$;

-- Does nothing unless the blobs are in p_from. Those not yet claimed were written there, so none may be claimed now.
CREATE FUNCTION place_blobs(p_from text, p_to text, p_copied text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE blob_place SET folder = p_to, shared_until = CASE WHEN p_from = p_to THEN shared_until ELSE '-infinity' END
    WHERE folder IS NOT DISTINCT FROM p_from;
    IF FOUND AND p_from IS NOT NULL THEN
        UPDATE loose_blob SET doomed = true WHERE NOT doomed;
        IF EXISTS (SELECT key FROM s3_blob EXCEPT SELECT unnest(p_copied)) THEN
            PERFORM conflict('a batch needs a blob that has not been copied');
        END IF;
    END IF;
END $$;

-- A batch's inline bytes are at inline_offset in p_bytes, and its times count from p_origin. Batches of a collection that
-- has been dropped, or has ended before them, are left out, and their blobs stay loose.
CREATE FUNCTION add_batches(p_batches jsonb, p_bytes bytea, p_origin bigint, p_rewritten boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    b       record;
    v_since bigint;
BEGIN
    FOR b IN SELECT * FROM jsonb_to_recordset(p_batches) AS x(
        collection_id bigint, first_time bigint, last_time bigint, row_count bigint, error_count bigint,
        update_count bigint, byte_count bigint, error_frames integer, blobs text[], inline_offset integer)
    LOOP
        UPDATE collection SET
            last_change = greatest(last_change, p_origin + b.last_time),
            row_count = row_count + b.row_count,
            error_count = error_count + b.error_count,
            update_count = update_count + b.update_count,
            change_count = change_count + CASE WHEN p_rewritten THEN 0 ELSE b.update_count END,
            batch_count = batch_count + 1,
            byte_count = byte_count + b.byte_count
        WHERE id = b.collection_id AND (ends_at IS NULL OR greatest(p_origin, b.first_time) < ends_at) RETURNING since INTO v_since;
        CONTINUE WHEN NOT FOUND;
        IF v_since IS NULL THEN
            RAISE EXCEPTION 'collection % has not started', b.collection_id;
        END IF;
        IF cardinality(b.blobs) > 0 THEN
            PERFORM claim_blobs(b.blobs);
        END IF;
        INSERT INTO batch (collection_id, last_time, first_time, row_count, error_count, update_count, byte_count,
                           error_frames, blobs, inline)
        VALUES (b.collection_id, p_origin + b.last_time, p_origin + b.first_time, b.row_count, b.error_count,
                b.update_count, b.byte_count, b.error_frames, b.blobs,
                substring(p_bytes FROM b.inline_offset + 1 FOR b.byte_count::integer));
    END LOOP;
END $$;

-- Deletes the batches that end within two times, and returns their ids in order of time.
CREATE FUNCTION remove_batches(p_collection bigint, p_from bigint, p_through bigint)
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    v_ids   bigint[];
    v_blobs text[];
BEGIN
    WITH gone AS (
        DELETE FROM batch WHERE collection_id = p_collection AND last_time BETWEEN p_from AND p_through
        RETURNING id, last_time, row_count, error_count, update_count, byte_count, blobs
    ), total AS (
        SELECT array_agg(id ORDER BY last_time) AS ids, count(*) AS batch_count, sum(row_count) AS row_count,
               sum(error_count) AS error_count,
               sum(update_count) AS update_count, sum(byte_count) AS byte_count
        FROM gone
    )
    UPDATE collection c SET
        row_count = c.row_count - total.row_count,
        error_count = c.error_count - total.error_count,
        update_count = c.update_count - total.update_count,
        batch_count = c.batch_count - total.batch_count,
        byte_count = c.byte_count - total.byte_count
    FROM total WHERE c.id = p_collection AND total.batch_count > 0
    RETURNING total.ids, ARRAY(SELECT unnest(blobs) FROM gone) INTO v_ids, v_blobs;
    PERFORM loosen_blobs(v_blobs);
    RETURN v_ids;
END $$;

-- Deletes a collection's checkpoint unless it is after p_through. The caller has locked the collection.
CREATE FUNCTION remove_checkpoint(p_collection bigint, p_through bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v record;
BEGIN
    DELETE FROM checkpoint WHERE collection_id = p_collection AND last_time <= p_through RETURNING byte_count, blobs INTO v;
    IF FOUND THEN
        UPDATE collection SET byte_count = byte_count - v.byte_count WHERE id = p_collection;
        PERFORM loosen_blobs(v.blobs);
    END IF;
END $$;

-- p_batches is as for add_batches: the contents at p_time as one batch, or none if they are empty.
CREATE FUNCTION put_checkpoint(p_epoch bigint, p_collection bigint, p_time bigint, p_batches jsonb, p_bytes bytea)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    b checkpoint := jsonb_populate_record(NULL::checkpoint, coalesce(
        p_batches -> 0, '{"update_count": 0, "byte_count": 0, "error_frames": 0, "blobs": []}'));
BEGIN
    SET LOCAL synchronous_commit = off;
    PERFORM hold_lease(p_epoch);
    UPDATE collection SET byte_count = byte_count + b.byte_count WHERE id = p_collection AND exact_from < p_time;
    IF NOT FOUND OR EXISTS (SELECT FROM checkpoint WHERE collection_id = p_collection AND last_time >= p_time) THEN
        PERFORM conflict(format('collection %s has no use for a checkpoint at %s', p_collection, p_time));
    END IF;
    PERFORM remove_checkpoint(p_collection, p_time);
    PERFORM claim_blobs(b.blobs);
    INSERT INTO checkpoint
    VALUES (p_collection, p_time, b.update_count, b.byte_count, b.error_frames, b.blobs,
            CASE WHEN cardinality(b.blobs) = 0 THEN p_bytes END);
END $$;

-- Leaves a snapshot's blobs to the garbage collector, or to a batch that claims them.
CREATE FUNCTION remove_pieces(p_snapshot uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_blobs text[];
BEGIN
    WITH gone AS (DELETE FROM snapshot_piece WHERE snapshot_id = p_snapshot RETURNING blob)
    SELECT array_agg(blob) INTO v_blobs FROM gone;
    PERFORM loosen_blobs(v_blobs);
END $$;

CREATE FUNCTION start_collections(p_ids bigint[], p_time bigint, p_sequence bigint, p_position bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_start record;
    v_copy  uuid;
BEGIN
    FOR v_start IN SELECT id, kind, since FROM collection WHERE id = ANY (p_ids) AND ends_at IS NULL LOOP
        IF v_start.since IS NOT NULL THEN
            PERFORM conflict(format('collection %s has started already', v_start.id));
        END IF;
        IF v_start.kind = 'mirror' THEN
            -- The entry at after_sequence may be of an earlier epoch, whose positions say nothing of this one's.
            DELETE FROM snapshot
            WHERE mirror_id = v_start.id AND upstream_position <= p_position AND after_sequence < p_sequence
            RETURNING id INTO v_copy;
            IF NOT FOUND THEN
                PERFORM conflict(format('mirror %s has no snapshot that the cursor has reached', v_start.id));
            END IF;
            PERFORM remove_pieces(v_copy);
        END IF;
        UPDATE collection SET since = p_time, exact_from = p_time, last_change = p_time
        WHERE id = v_start.id;
    END LOOP;
END $$;

-- Gives the time that it took, the one before that, and the position reached. A repeat does not know the one before.
CREATE FUNCTION commit_source(
    p_epoch bigint, p_token uuid, p_source bigint, p_expected_time bigint, p_sequence bigint, p_starting bigint[],
    p_feeds jsonb, p_batches jsonb, p_bytes bytea, p_notify boolean, OUT taken bigint, OUT clock_before bigint, OUT reached bigint
) LANGUAGE plpgsql AS $$
DECLARE
    v         log_cursor;
    v_trimmed bigint;
BEGIN
    PERFORM hold_lease(p_epoch);
    -- Whoever changes a cursor holds the clock.
    SELECT time INTO clock_before FROM clock FOR UPDATE;
    SELECT * INTO v FROM log_cursor WHERE source_id = p_source;
    IF NOT FOUND THEN
        PERFORM conflict(format('source %s has been dropped', p_source));
    ELSIF v.token = p_token THEN
        SELECT v.applied_at, 0, v.applied_position INTO taken, clock_before, reached;
        RETURN;
    ELSIF v.applied_at <> p_expected_time THEN
        PERFORM conflict(format('the cursor of source %s has moved', p_source));
    END IF;
    IF p_sequence <> v.applied_sequence THEN
        SELECT upstream_position, upstream_time INTO v.applied_position, v.upstream_time
        FROM log_entry WHERE source_id = p_source AND sequence = p_sequence;
        IF v.applied_position IS NULL THEN
            RAISE EXCEPTION 'entry % of source % does not end a transaction', p_sequence, p_source;
        END IF;
    END IF;
    taken := take_time(p_notify);
    reached := v.applied_position;

    IF cardinality(p_starting) > 0 THEN
        PERFORM start_collections(p_starting, taken, p_sequence, reached);
    END IF;
    IF p_feeds <> '{}' THEN
        UPDATE collection SET fed_by = nullif(feed.value::bigint, 0) FROM jsonb_each(p_feeds) feed WHERE id = feed.key::bigint;
    END IF;
    PERFORM add_batches(p_batches, p_bytes, taken);

    SELECT least(p_sequence, min(after_sequence)) INTO v_trimmed FROM snapshot WHERE source_id = p_source;
    DELETE FROM log_entry WHERE source_id = p_source AND sequence > v.trimmed_sequence AND sequence <= v_trimmed;
    UPDATE log_cursor SET
        applied_sequence = p_sequence, applied_position = reached, applied_at = taken,
        upstream_time = v.upstream_time, trimmed_sequence = v_trimmed, token = p_token
    WHERE source_id = p_source;
END $$;

-- With p_starts, the view's contents are at p_lower, which becomes its since.
CREATE FUNCTION commit_view(
    p_epoch bigint, p_token uuid, p_view bigint, p_starts boolean, p_lower bigint, p_upper bigint, p_wake_at bigint,
    p_batches jsonb, p_bytes bytea, p_notify boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v       collection;
    v_first bigint := (p_batches -> 0 ->> 'first_time')::bigint;
BEGIN
    PERFORM hold_lease(p_epoch);
    SELECT * INTO v FROM collection WHERE id = p_view AND kind = 'view' FOR UPDATE;
    IF NOT FOUND THEN
        PERFORM conflict(format('view %s has been dropped', p_view));
    ELSIF v.token = p_token THEN
        RETURN;
    ELSIF p_starts AND v.ends_at IS NOT NULL THEN
        PERFORM conflict(format('view %s was retired before it started', p_view));
    ELSIF p_starts <> (v.since IS NULL) OR v.view_upper > p_lower THEN
        PERFORM conflict(format('the upper of view %s has moved', p_view));
    ELSIF p_lower < v.created_at OR p_upper > coalesce(v.ends_at, (SELECT time + 1 FROM clock)) THEN
        RAISE EXCEPTION 'view % does not exist throughout [%, %)', p_view, p_lower, p_upper;
    END IF;
    IF p_starts THEN
        UPDATE collection SET since = p_lower, exact_from = p_lower, last_change = p_lower WHERE id = p_view;
    ELSIF v_first < least(next_input_change(v.inputs, v.view_upper), v.wake_at, p_upper) THEN
        RAISE EXCEPTION 'view % cannot change at %, which may have been read already', p_view, v_first;
    END IF;
    UPDATE collection SET view_upper = p_upper, wake_at = p_wake_at, token = p_token,
        failed_at = NULL, failure_code = NULL, failure_detail = NULL, failure_hint = NULL
    WHERE id = p_view;
    PERFORM add_batches(p_batches, p_bytes, 0);
    IF p_notify THEN
        NOTIFY freshet;
    END IF;
END $$;

-- The times that the view has completed stay readable. Its next commit clears the failure.
CREATE FUNCTION fail_view(p_epoch bigint, p_view bigint, p_code text, p_detail text, p_hint text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE collection SET
        failed_at = least(next_input_change(inputs, view_upper), wake_at, (SELECT time FROM clock)),
        failure_code = p_code, failure_detail = p_detail, failure_hint = p_hint
    WHERE id = p_view;
    NOTIFY freshet;
END $$;

-- A null job is the one that was reported last.
CREATE FUNCTION report_job(p_epoch bigint, p_view bigint, p_job text, p_state text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE collection SET job_id = coalesce(p_job, job_id), job_state = p_state, job_loaded = job_loaded AND p_job IS NULL
    WHERE id = p_view;
END $$;

-- A job that has loaded is past any earlier failure, unless it has changes to make: then its next commit says so.
CREATE FUNCTION report_job_loaded(p_epoch bigint, p_view bigint, p_loaded boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE collection SET job_loaded = p_loaded WHERE id = p_view;
    UPDATE collection SET failed_at = NULL, failure_code = NULL, failure_detail = NULL, failure_hint = NULL
    WHERE id = p_view AND p_loaded AND failure_code IS NOT NULL
      AND least(next_input_change(inputs, view_upper), wake_at) > (SELECT time FROM clock);
    NOTIFY freshet;
END $$;

-- Replaces the batches p_ids, which end from p_from through p_through, by their concatenation or their sum.
CREATE FUNCTION replace_batches(
    p_epoch bigint, p_collection bigint, p_from bigint, p_through bigint, p_ids bigint[], p_folds boolean,
    p_batches jsonb, p_bytes bytea
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_views  bigint[];
    v_before bigint[];
BEGIN
    -- No answer changes, so a crash may as well undo this, and the clock is not held through a flush.
    SET LOCAL synchronous_commit = off;
    PERFORM hold_lease(p_epoch);
    PERFORM FROM clock FOR UPDATE;
    PERFORM FROM collection WHERE id = p_collection OR p_collection = ANY (inputs) FOR UPDATE;
    SELECT array_agg(id ORDER BY id), array_agg(next_input_change(inputs, view_upper) ORDER BY id) INTO v_views, v_before
    FROM collection WHERE p_collection = ANY (inputs);

    IF remove_batches(p_collection, p_from, p_through) IS DISTINCT FROM p_ids THEN
        PERFORM conflict(format('the batches of collection %s have been replaced', p_collection));
    END IF;
    IF p_folds THEN
        IF read_from(p_collection) < p_through THEN
            PERFORM conflict(format('a reader holds collection %s before %s', p_collection, p_through));
        END IF;
        PERFORM remove_checkpoint(p_collection, p_through);
        UPDATE collection SET exact_from = p_through WHERE id = p_collection AND since >= p_through;
        IF NOT FOUND THEN
            RAISE EXCEPTION 'collection % must keep times before %', p_collection, p_through;
        END IF;
    END IF;
    PERFORM add_batches(p_batches, p_bytes, 0, p_rewritten => true);

    IF EXISTS (
        SELECT FROM unnest(v_views, v_before) before(id, change) JOIN collection c USING (id)
        WHERE next_input_change(c.inputs, c.view_upper) < coalesce(before.change, 9223372036854775807)
    ) THEN
        PERFORM conflict(format('a view on collection %s has reached the middle of these batches', p_collection));
    END IF;
END $$;

-- The catalog --------------------------------------------------------------------------------------------------------

CREATE FUNCTION commit_catalog(
    p_token uuid, p_base bigint, p_next_id bigint, p_who text, p_statements jsonb, p_written jsonb, p_dropped bigint[],
    p_retired jsonb, p_resyncs jsonb, p_held jsonb, p_compacted jsonb
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v_current bigint;
    v_time    bigint;
    o         record;
BEGIN
    SELECT catalog_time INTO v_current FROM clock FOR UPDATE;
    SELECT time INTO v_time FROM catalog_transaction WHERE token = p_token;
    IF FOUND THEN
        RETURN v_time;
    ELSIF v_current <> p_base THEN
        PERFORM conflict('the catalog has changed');
    END IF;
    v_time := take_time();
    UPDATE clock SET catalog_time = v_time;
    INSERT INTO catalog_transaction VALUES (v_time, p_token, p_next_id, p_who, p_statements);
    PERFORM force_since(p_held, p_compacted);

    -- The row is locked first, so that no batch arrives after the others have gone. Log entries and snapshot pieces can
    -- be many, so they are left to the garbage collector.
    PERFORM FROM collection WHERE id = ANY (p_dropped) FOR UPDATE;
    PERFORM remove_batches(id, 0, v_time), remove_checkpoint(id, v_time) FROM unnest(p_dropped) id;
    DELETE FROM collection WHERE id = ANY (p_dropped);
    -- Only a retired view that has reached its end outlasts an input.
    UPDATE collection SET inputs = '{}', view_upper = ends_at WHERE ends_at IS NOT NULL AND inputs && p_dropped;
    DELETE FROM log WHERE source_id = ANY (p_dropped);
    DELETE FROM log_cursor WHERE source_id = ANY (p_dropped);
    DELETE FROM snapshot WHERE mirror_id = ANY (p_dropped);
    DELETE FROM source_status WHERE source_id = ANY (p_dropped);
    UPDATE catalog_record SET valid_to = v_time WHERE id = ANY (p_dropped) AND valid_to IS NULL;
    INSERT INTO retired_source
    SELECT * FROM jsonb_to_recordset(p_retired) AS x(id bigint, definition text, sealed_options text);

    PERFORM make_stale(id, v_time, code, detail, hint)
    FROM jsonb_to_recordset(p_resyncs) AS x(id bigint, code text, detail text, hint text);

    FOR o IN SELECT * FROM jsonb_to_recordset(p_written) AS x(
        id bigint, kind text, definition text, source_id bigint, inputs bigint[], phase text, lifetime bigint, successor bigint,
        keeps_time boolean, retain bigint)
    LOOP
        UPDATE catalog_record SET valid_to = v_time WHERE id = o.id AND valid_to IS NULL;
        IF FOUND THEN
            -- A redefined object keeps its state.
            UPDATE collection SET ends_at = v_time
            WHERE id = o.id AND kind <> 'mirror' AND o.phase = 'retired' AND ends_at IS NULL;
            UPDATE collection SET retain = o.retain WHERE id = o.id;
            UPDATE collection SET heir = o.successor WHERE heir = o.id AND o.successor IS NOT NULL;
        ELSIF o.kind IN ('mirror', 'subsource', 'view') THEN
            INSERT INTO collection (id, kind, source_id, inputs, created_at, heir, retain)
            VALUES (o.id, o.kind, o.source_id, o.inputs, v_time, o.id, o.retain);
        ELSIF o.kind = 'source' THEN
            INSERT INTO log (source_id) VALUES (o.id);
            INSERT INTO log_cursor (source_id, applied_at) VALUES (o.id, v_time);
            INSERT INTO source_status (source_id, stage) VALUES (o.id, 'ingest'), (o.id, 'transform');
        END IF;
        INSERT INTO catalog_record
        SELECT o.id, v_time, NULL, o.kind, o.definition, o.phase, coalesce(max(phase_from), v_time), o.lifetime, o.successor
        FROM catalog_record WHERE id = o.id AND valid_to = v_time AND o.keeps_time;
    END LOOP;
    RETURN v_time;
END $$;

-- Forgets the catalogs under which nothing can be read any more, and the transactions that are no part of the command
-- log. The last hour stays, for whoever has just read the frontiers or repeats a commit. An alias keeps its old
-- definitions, as its history, until it is dropped.
CREATE FUNCTION prune_catalog() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_from bigint := (
        SELECT max(time) FROM catalog_transaction
        WHERE time <= least(
            (SELECT time - 3600000000 FROM clock),
            (SELECT min(since) FROM collection WHERE kind <> 'mirror'),
            (SELECT min(time) FROM live_reader_hold)));
BEGIN
    UPDATE clock SET catalog_from = v_from WHERE catalog_from < v_from;
    IF FOUND THEN
        DELETE FROM catalog_record
        WHERE valid_to <= v_from AND id NOT IN (SELECT id FROM catalog_record WHERE kind = 'alias' AND valid_to IS NULL);
        DELETE FROM catalog_transaction WHERE time < v_from AND statements = '[]';
    END IF;
END $$;

-- False if the store was cloned in this place already. A dump that is restored gets another OID, so it is elsewhere.
CREATE FUNCTION clone_store(p_place text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    v_database oid := (SELECT oid FROM pg_database WHERE datname = current_database());
    v_place    text := p_place || '/' || v_database;
BEGIN
    UPDATE identity SET id = gen_random_uuid(), cloned_in = v_place WHERE cloned_in IS DISTINCT FROM v_place;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    -- Every running process holds such a lock, and would go on under the old identity.
    IF EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock' AND database = v_database) THEN
        RAISE object_in_use;
    END IF;
    DELETE FROM lease;
    DELETE FROM retired_source;
    UPDATE source_status SET retained_log_bytes = NULL;
    PERFORM commit_catalog(
        gen_random_uuid(), last.time, last.next_id, 'clone', running.statements, running.paused, '{}', '[]', '[]', '{}', '{}')
    FROM (SELECT time, next_id FROM catalog_transaction ORDER BY time DESC LIMIT 1) last, (
        SELECT jsonb_agg(format('ALTER SOURCE %I PAUSE', definition::jsonb ->> 'name') ORDER BY id) AS statements,
               jsonb_agg(to_jsonb(r) || jsonb_build_object(
                   'definition', jsonb_set(definition::jsonb, '{paused}', 'true')::text)) AS paused
        FROM catalog_record r
        WHERE valid_to IS NULL AND CASE kind WHEN 'source' THEN definition::jsonb -> 'paused' = 'false' END) running
    WHERE running.paused IS NOT NULL;
    RETURN true;
END $$;

-- Change logs and snapshots ------------------------------------------------------------------------------------------

CREATE FUNCTION open_log(p_epoch bigint, p_source bigint, p_writer uuid) RETURNS log LANGUAGE plpgsql AS $$
DECLARE
    v log;
BEGIN
    PERFORM hold_lease(p_epoch);
    SELECT * INTO v FROM log WHERE source_id = p_source FOR UPDATE;
    IF NOT FOUND THEN
        PERFORM conflict(format('source %s has been dropped', p_source));
    ELSIF v.writer IS DISTINCT FROM p_writer THEN
        DELETE FROM log_entry WHERE source_id = p_source AND sequence > v.logged_sequence;
        UPDATE log SET writer = p_writer, head_sequence = logged_sequence WHERE source_id = p_source;
    END IF;
    RETURN v;
END $$;

-- A null p_resume_state or p_resume_history keeps the stored one.
CREATE FUNCTION append_log(
    p_epoch bigint, p_source bigint, p_writer uuid, p_sequence bigint, p_boundary boolean, p_position bigint,
    p_upstream_time bigint, p_resume_state text, p_resume_history text, p_plain_bytes bigint, p_data bytea, p_notify boolean
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_head bigint;
BEGIN
    PERFORM hold_lease(p_epoch);
    SELECT head_sequence INTO v_head FROM log WHERE source_id = p_source AND writer = p_writer FOR UPDATE;
    IF NOT FOUND THEN
        PERFORM conflict(format('the log of source %s has been dropped or opened again', p_source));
    ELSIF v_head >= p_sequence THEN
        RETURN;
    END IF;
    IF p_boundary THEN
        INSERT INTO log_entry VALUES (p_source, p_sequence, p_position, p_upstream_time, p_plain_bytes, p_data);
        UPDATE log SET
            head_sequence = p_sequence, logged_sequence = p_sequence, logged_position = p_position,
            upstream_time = p_upstream_time, resume_state = coalesce(p_resume_state, resume_state),
            resume_history = coalesce(p_resume_history, resume_history)
        WHERE source_id = p_source;
        IF p_notify THEN
            NOTIFY freshet;
        END IF;
    ELSE
        INSERT INTO log_entry VALUES (p_source, p_sequence, NULL, NULL, p_plain_bytes, p_data);
        UPDATE log SET head_sequence = p_sequence WHERE source_id = p_source;
    END IF;
END $$;

-- False if the mirror needs no snapshot.
CREATE FUNCTION begin_snapshot(p_epoch bigint, p_source bigint, p_mirror bigint, p_id uuid, p_estimated_rows bigint)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    v_logged bigint;
BEGIN
    PERFORM hold_lease(p_epoch);
    -- With the clock held, the mirror can neither start nor be dropped, and the log is not trimmed.
    PERFORM FROM clock FOR UPDATE;
    IF EXISTS (SELECT FROM snapshot WHERE id = p_id) THEN
        RETURN true;
    ELSIF NOT EXISTS (SELECT FROM collection WHERE id = p_mirror AND since IS NULL AND failed_at IS NULL) THEN
        RETURN false;
    END IF;
    SELECT logged_sequence INTO STRICT v_logged FROM log WHERE source_id = p_source;
    DELETE FROM snapshot WHERE mirror_id = p_mirror AND upstream_position IS NULL;
    INSERT INTO snapshot (mirror_id, id, source_id, after_sequence, estimated_rows)
    VALUES (p_mirror, p_id, p_source, v_logged, p_estimated_rows) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;

CREATE FUNCTION append_snapshot(p_epoch bigint, p_id uuid, p_number bigint, p_rows bigint, p_blob text, p_bytes bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    PERFORM FROM snapshot WHERE id = p_id AND upstream_position IS NULL FOR UPDATE;
    IF NOT FOUND THEN
        PERFORM conflict('the snapshot has been finished, replaced or dropped');
    END IF;
    INSERT INTO snapshot_piece VALUES (p_id, p_number, p_blob, p_bytes) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        PERFORM claim_blobs(ARRAY[p_blob]);
        UPDATE snapshot SET piece_count = piece_count + 1, loaded_rows = loaded_rows + p_rows WHERE id = p_id;
    END IF;
END $$;

CREATE FUNCTION finish_snapshot(p_epoch bigint, p_mirror bigint, p_id uuid, p_piece_count bigint, p_position bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE snapshot SET upstream_position = p_position WHERE id = p_id AND piece_count = p_piece_count;
    -- A repeated call may find that the mirror has started from this snapshot already.
    IF NOT FOUND AND NOT EXISTS (SELECT FROM collection WHERE id = p_mirror AND since IS NOT NULL) THEN
        PERFORM conflict('the snapshot lacks pieces, or has been replaced or dropped');
    END IF;
    NOTIFY freshet;
END $$;

-- Status -------------------------------------------------------------------------------------------------------------

CREATE FUNCTION report_status(
    p_epoch bigint, p_source bigint, p_stage text, p_state text, p_code text, p_detail text, p_hint text
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE source_status SET state = p_state, failure_code = p_code, failure_detail = p_detail, failure_hint = p_hint,
        last_error = coalesce(p_detail, last_error),
        last_error_at = CASE WHEN p_detail IS NULL THEN last_error_at ELSE clock_timestamp() END
    WHERE source_id = p_source AND stage = p_stage;
END $$;

CREATE FUNCTION report_retained_log(p_epoch bigint, p_source bigint, p_bytes bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    UPDATE source_status SET retained_log_bytes = p_bytes WHERE source_id = p_source AND stage = 'ingest';
END $$;

-- Marks --------------------------------------------------------------------------------------------------------------

-- p_id is a mirror, or a source for all of its mirrors. The caller holds the clock.
CREATE FUNCTION make_stale(p_id bigint, p_time bigint, p_code text, p_detail text, p_hint text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE collection SET failed_at = p_time, failure_code = p_code, failure_detail = p_detail, failure_hint = p_hint
    WHERE kind = 'mirror' AND p_id IN (id, source_id) AND failed_at IS NULL;
    -- A stale mirror never starts, and its snapshot would keep the log from being trimmed.
    DELETE FROM snapshot WHERE p_id IN (mirror_id, source_id);
END $$;

CREATE FUNCTION mark_stale(p_epoch bigint, p_id bigint, p_code text, p_detail text, p_hint text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_lease(p_epoch);
    PERFORM FROM clock FOR UPDATE;
    UPDATE source_status SET last_error = p_detail, last_error_at = clock_timestamp()
    WHERE stage = 'ingest'
      AND source_id IN (SELECT source_id FROM collection WHERE p_id IN (id, source_id) AND failed_at IS NULL);
    PERFORM make_stale(p_id, take_time(), p_code, p_detail, p_hint);
END $$;

CREATE FUNCTION mark_drifted(p_epoch bigint, p_mirror bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_time bigint;
BEGIN
    PERFORM hold_lease(p_epoch);
    v_time := take_time();
    UPDATE collection SET drifted_at = v_time WHERE id = p_mirror;
END $$;

CREATE FUNCTION clear_drift(p_mirror bigint, p_drifted_at bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE collection SET drifted_at = NULL WHERE id = p_mirror AND drifted_at = p_drifted_at;
    NOTIFY freshet;
END $$;
