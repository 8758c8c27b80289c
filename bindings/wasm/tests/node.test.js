// The package in Node, against the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { GAME, WIPEOUT } from "../../../web/tests/harness.js";
import { PACKAGE, native } from "./shared.js";

const load = (name) => import(pathToFileURL(join(PACKAGE, name)));
const { Engine, FlankError, Game, Position } = await load("node.js");

const HASH = ["--hash", "16"];
const engine = await Engine.create({ hashMb: 16 });
const without = (result, ...names) =>
  Object.fromEntries(Object.entries(result).filter(([name]) => !names.includes(name)));
const timeless = (result) => without(result, "seconds", "index");
const refusal = (message) => (error) =>
  error instanceof FlankError && error.kind === "bad_request" && message.test(error.message);

/** The position after `length` moves that are drawn by `seed`. */
function drawn(seed, length) {
  let position = Position.start();
  for (let state = seed; length-- > 0 && !position.isOver;) {
    state = (state * 48271) % 2147483647;
    position = position.play(position.legalMoves[state % position.legalMoves.length]);
  }
  return position;
}

test("the vector kernels give the portable kernels' scores and node counts", async () => {
  const cases = [
    ["analyze", ["--depth", "3", "--all-moves"], { depth: 3, allMoves: true }, [...Array(60).keys()]],
    ["analyze", ["--depth", "13"], { depth: 13 }, [12, 24, 34]],
    ["solve", [], {}, [42, 43, 44, 46, 48, 52]],
    ["solve", ["--all-moves", "--wld"], { allMoves: true, outcomeOnly: true }, [46, 50]],
  ];
  for (const [command, flags, options, lengths] of cases) {
    const positions = lengths.map((length) => drawn(1000 + length, length));
    const expected = native(
      [command, "-", ...flags, ...HASH, "--cpu", "portable"],
      `${positions.join("\n")}\n`,
    );
    assert.equal(expected.length, positions.length);
    for (const [index, position] of positions.entries()) {
      await engine.clear();
      assert.deepEqual(timeless(await engine[command](position, options)), timeless(expected[index]));
    }
  }
});

test("a review is the native one, and reports each move", async () => {
  const indices = [];
  await engine.clear();
  const review = await engine.review(new Game(GAME), {
    depth: 2,
    exact: 8,
    onProgress: ({ index }) => indices.push(index),
  });
  assert.deepEqual(review, timeless(native(["review", GAME, "--depth", "2", "--exact", "8", ...HASH])[0]));
  assert.deepEqual(indices.toReversed(), [...review.moves.keys()]);
});

test("a game keeps the rules", () => {
  const game = new Game();
  for (const move of GAME.match(/../g)) game.play(move);
  assert.ok(game.position.isOver && game.moves.includes("pass"));
  assert.deepEqual([game.transcript, new Game(String(game)).moves], [GAME, game.moves]);
  while (game.moves.length > 2) game.undo();
  assert.deepEqual([game.undo(), game.undo(), game.undo()], ["c3", "c4", undefined]);
  assert.throws(() => game.play("a1"), refusal(/legal moves are d3 c4 f5 e6/));
  assert.equal(String(game.position), String(Position.start()));

  const { side, squares, counts, legalMoves } = Position.parse("F5");
  assert.deepEqual([side, squares[37], squares[0], counts], ["white", "black", null, { black: 4, white: 1 }]);
  assert.deepEqual(legalMoves, ["f4", "d6", "f6"]);
  assert.equal(new Game("f5d6c3d3c4").opening, "Tiger");
  assert.equal(Position.parse(WIPEOUT).blackLead, 64);
});

test("a search of a game starts after its last pass", async () => {
  const game = new Game(Position.parse(`OX${"-".repeat(62)} X`));
  assert.equal(await engine.choose(game), "pass");
  game.play("pass");
  assert.deepEqual((await engine.solve(game)).pv, ["c1"]);
});

test("the seed decides a level's move, and the top level has the book", async () => {
  const moves = (seed) =>
    Promise.all(
      [...Array(12).keys()].map((index) => engine.choose("f5d6c3d3c4", { level: 1, seed: seed?.(index) })),
    );
  assert.deepEqual(await moves(Number), await moves(Number));
  assert.ok(new Set(await moves(Number)).size > 1);
  // Without the book, this would search for a day.
  assert.ok(Position.parse("f5d6").legalMoves.includes(await engine.choose("f5d6", { seconds: 86400 })));
});

test("time runs, so a limit in seconds ends a search", async () => {
  assert.ok((await engine.analyze("f5d6", { seconds: 0.05 })).seconds > 0);
});

test("an abort ends a search that nothing else would, and leaves the queue in order", async () => {
  const [running, waiting] = [new AbortController(), new AbortController()];
  const onProgress = ({ depth }) => depth >= 4 && waiting.abort();
  const endless = engine.solve("f5", { signal: running.signal, onProgress });
  const skipped = engine.solve("f5", { signal: waiting.signal });
  const next = engine.analyze("f5", { depth: 1 });
  await assert.rejects(skipped, { name: "AbortError" });
  running.abort(new Error("enough"));
  await assert.rejects(endless, /enough/);
  assert.equal((await next).depth, 1);
  await assert.rejects(engine.solve("f5", { signal: running.signal }), /enough/);
});

test("a search looks for a stop every few thousand nodes, and ends at the first that it sees", async () => {
  const { encode, instantiate } = await load("instance.js");
  const ask = await instantiate(await WebAssembly.compile(readFileSync(join(PACKAGE, "flank.wasm"))));
  ask("weights", (await import("node:zlib")).gunzipSync(readFileSync(join(PACKAGE, "weights.pack"))));
  assert.equal(ask("start", encode({ hashMb: 16 })).cpu, "simd128");
  for (const length of [10, 34]) {
    const request = encode({ text: String(drawn(7, length)), options: {} });
    const nodesUntil = (look) => {
      ask("clear", encode({}));
      return ask("solve", request, { isStopped: () => --look < 0 }).nodes;
    };
    const [early, late] = [nodesUntil(1000), nodesUntil(1010)];
    assert.ok(early < 1000 * 2000 && late >= early && late - early < 10 * 5000, `${early}, ${late}`);
  }
});

test("bad arguments are refused by name, and the engine goes on", async () => {
  for (const [options, message] of [
    [{ dept: 3 }, /dept/],
    [{ depth: 0 }, /depth/],
    [{ depth: 1.5 }, /depth/],
    [{ nodes: NaN }, /nodes/],
    [{ seconds: -1 }, /seconds/],
  ]) {
    await assert.rejects(engine.analyze("f5", options), refusal(message));
  }
  await assert.rejects(engine.analyze("f5a1"), refusal(/a1/));
  await assert.rejects(engine.choose("f5", { level: 21 }), refusal(/1 to 20/));
  await assert.rejects(engine.choose(WIPEOUT), refusal(/over/));
  await assert.rejects(Engine.create({ weights: new Uint8Array(99) }), refusal(/weights/));
  await assert.rejects(Engine.create({ book: new Uint8Array(99) }), refusal(/book/));
  await assert.rejects(Engine.create({ hashMb: 8192 }), refusal(/8192/));
  await assert.rejects(Engine.create({ hashMb: 3000 }), refusal(/3000/));
  assert.equal((await engine.analyze("f5", { depth: 1, seconds: 1e19 })).depth, 1);
});

test("closing an engine fails its searches", async () => {
  const other = await Engine.create({ hashMb: 1, book: false });
  const searches = [other.solve("f5", { onProgress: () => other.close() }), other.solve("f5")];
  await Promise.all(searches.map((search) => assert.rejects(search, { kind: "closed" })));
  await assert.rejects(other.clear(), { kind: "closed" });
});

test("an onProgress that throws stops its search, and rejects", async () => {
  const error = new Error("mine");
  const onProgress = () => {
    throw error;
  };
  await assert.rejects(engine.analyze("f5", { untilAborted: true, onProgress }), error);
  assert.equal((await engine.analyze("f5", { depth: 1 })).depth, 1);
  // Only a process's first engine reports the download.
  const script = `const { Engine } = await import(${JSON.stringify(pathToFileURL(join(PACKAGE, "node.js")))});
    await Engine.create({ onProgress() { throw "mine"; } }).catch(console.log);`;
  assert.equal(`${execFileSync(process.execPath, ["--input-type=module", "--eval", script])}`, "mine\n");
});

test("an argument of the wrong type is refused by name", async () => {
  for (const options of [null, 3, [], AbortSignal.abort()])
    await assert.rejects(engine.analyze("f5", options), refusal(/^options must/));
  await assert.rejects(engine.analyze("f5", { signal: new AbortController() }), refusal(/^options.signal/));
  await assert.rejects(engine.solve("f5", { onProgress: 1 }), refusal(/^options.onProgress/));
  await assert.rejects(engine.choose("f5", { seed: 1n }), refusal(/^seed .*bigint/));
  await assert.rejects(engine.analyze(), refusal(/^position/));
  await assert.rejects(engine.review(), refusal(/^game/));
  await assert.rejects(Engine.create(null), refusal(/^options must/));
  assert.throws(() => new Game(new Game()), refusal(/^start/));
  assert.throws(() => new Game().play(), refusal(/^move/));
  assert.throws(() => Position.parse(), refusal(/^text/));
});
