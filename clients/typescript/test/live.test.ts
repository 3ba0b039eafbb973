// TypeScriptClientTest runs this, with a server and an upstream whose table orders has the ids 1 to 5.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Freshet, ProblemError, type Update } from "../src/index.js";

const url = process.env.FRESHET_URL!;
const accessToken = process.env.FRESHET_TOKEN!;
const upstream = process.env.UPSTREAM_URL!;
const freshet = new Freshet(`${url}/`, { accessToken });
const timeoutSeconds = 120;

before(async () => {
  await freshet.sources.createSource({
    sourceDefinition: { name: "ts", kind: "postgres", url: upstream, allTables: true, intoSchema: "ts" },
    timeoutSeconds,
  });
  await freshet.views.createView({
    viewDefinition: { name: "ts.late", query: "SELECT * FROM ts.orders WHERE id > 2" },
    timeoutSeconds,
  });
  await freshet.sql.runSql({ sqlRequest: { sql: "TABLE ts.late", timeoutSeconds } });
});

test("runs a query with parameters, and keeps wide numbers as text", async () => {
  const answer = await freshet.sql.runSql({
    sqlRequest: { sql: "SELECT total, 9007199254740993 AS wide FROM ts.orders WHERE id = $1", params: [2], format: "text" },
  });

  assert.deepEqual(answer.columns[0], { name: "total", type: "numeric(8,2)" });
  assert.deepEqual(answer.rows, [["5.00", "9007199254740993"]]);
});

test("pages through filtered rows at one time", async () => {
  const where = ["id=gt.1", "id=neq.3", "note=eq.é & +1=%"];
  const pages = await all(freshet.pages({ name: "ts.orders", where, order: "id.desc", limit: 2 }));

  assert.deepEqual(pages.map((page) => page.rows.map((row) => row.id)), [[5, 4], [2]]);
  assert.equal(pages[0].time, pages[1].time);
});

test("swaps an alias only from the ETag that it read", async () => {
  const name = await alias("ts.a/b c");
  const read = await freshet.aliases.getAliasRaw({ name });
  const ifMatch = read.raw.headers.get("ETag")!;
  const aliasDefinition = { ...(await read.value()), members: ["ts.late"] };

  await freshet.aliases.replaceAlias({ name, aliasDefinition, ifMatch, timeoutSeconds });

  assert.equal((await freshet.relations.readRows({ name })).rows.length, 3);
  await assert.rejects(freshet.aliases.deleteAlias({ name, ifMatch }), { code: "precondition_failed" });
});

test("follows a swap across a connection that breaks within it", async () => {
  const name = await alias("ts.followed");
  const asked: string[] = [];
  const fetchApi: typeof fetch = async (address, init) => {
    const response = await fetch(address, init);
    return asked.push(String(address)) === 1 ? breakAfter(/"diff":-1.*\n/, response) : response;
  };

  const seen: Update[] = [];
  for await (const update of new Freshet(url, { accessToken, fetchApi }).follow({ name, select: "id" })) {
    if (update.changes.length > 0 && seen.push(update) === 2) {
      break;
    } else if (update.changes.length > 0) {
      await swap(name);
    }
  }

  assert.deepEqual(seen.map(signedIds), [[1, 2, 3, 4, 5], [-2, -1]]);
  assert.deepEqual(seen[1].columns, [{ name: "id", type: "integer" }]);
  assert.equal(asked.length, 2);
});

test("a feed ends at until", async () => {
  const name = await alias("ts.bounded");
  const { time: after } = await freshet.relations.readRows({ name });
  const { time: until } = await swap(name);

  const updates = await all(freshet.follow({ name, after, until }));

  assert.deepEqual(updates.flatMap(signedIds), [-2, -1]);
  assert.equal(updates.at(-1)!.time, until);
});

test("a feed ends with the problem that stops it, or when it is aborted", async () => {
  const name = await alias("ts.dropped");
  const abort = new AbortController();
  const feed = freshet.follow({ name });
  const aborted = freshet.follow({ name }, abort.signal);
  await Promise.all([feed.next(), aborted.next()]);

  abort.abort();
  await freshet.aliases.deleteAlias({ name });

  await assert.rejects(all(aborted), { name: "AbortError" });
  await assert.rejects(all(feed), { code: "not_found" });
});

test("a failure is a problem", async () => {
  await assert.rejects(freshet.sql.runSql({ sqlRequest: { sql: "SELECT nope FROM ts.orders" } }), (failure) => {
    assert.ok(failure instanceof ProblemError);
    assert.deepEqual([failure.code, failure.problem.status, failure.problem.position], ["unknown_name", 400, 8]);
    return true;
  });
  await assert.rejects(new Freshet(url).views.listViews(), { code: "unauthenticated" });
});

async function alias(name: string): Promise<string> {
  await freshet.aliases.createAlias({ aliasDefinition: { name, members: ["ts.orders"] }, timeoutSeconds });
  return name;
}

function swap(name: string) {
  return freshet.aliases.replaceAlias({ name, aliasDefinition: { name, members: ["ts.late"] }, timeoutSeconds });
}

function signedIds(update: Update): number[] {
  return update.changes.map((change) => change.diff * change.row.id).sort((a, b) => a - b);
}

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const collected = [];
  for await (const item of items) {
    collected.push(item);
  }
  return collected;
}

/** Passes a body on byte by byte, and ends it at the end of a match. */
function breakAfter(last: RegExp, response: Response): Response {
  let text = "";
  const cut = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, out) {
      for (const byte of piece) {
        out.enqueue(Uint8Array.of(byte));
        text += String.fromCharCode(byte);
        if (last.test(text)) {
          return out.terminate();
        }
      }
    },
  });
  return new Response(response.body!.pipeThrough(cut), response);
}
