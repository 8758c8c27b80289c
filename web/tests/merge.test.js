// The rules that merge the work of several tabs, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { OtherStore, Replica } from "../app/work/replica.js";
import { continuation, nodeAt, ranksOf, treeOf } from "../app/work/tree.js";
import { MemoryStorage, MemoryStore } from "./memory-store.js";

const name = "study/1";
const HEAD = { id: "1", start: "", record: '{"moves":""}', black: "", white: "", about: "" };
let tabs = 0;

/** A tab on `link.store`. `link.fault` may be "request" or "answer", for the message that gets lost. */
async function openTab(link, storage = new MemoryStorage()) {
  const conflicts = [];
  const replica = new Replica({
    tab: String(++tabs).padStart(9, "0"),
    storage,
    onNews() {},
    onConflict: (conflict) => conflicts.push(conflict),
    async exchange(request) {
      const { fault } = link;
      await link.delay?.();
      if (fault === "request") throw new Error("lost");
      const answer = link.store.sync(structuredClone(request));
      await link.delay?.();
      if (fault === "answer") throw new Error("lost");
      return answer;
    },
  });
  await replica.sync();
  const root = () => replica.get(name)?.root ?? treeOf([]);
  const edit = (change, head = HEAD) => {
    const known = change.path.filter((_, at) => ranksOf(root(), change.path)[at] >= 0);
    replica.change({ name, head, known: replica.get(name) && known, at: [], time: 0, ...change });
  };
  return {
    replica,
    conflicts,
    root,
    edit,
    add: (...path) => edit({ kind: "graft", path }),
    note: (path, after) => edit({ kind: "note", path, before: nodeAt(root(), path)?.note ?? "", after }),
    cut: (...path) => edit({ kind: "cut", path: path.slice(0, -1), seen: nodeAt(root(), path) }),
    async settle() {
      do await replica.sync();
      while (!replica.isSaved);
    },
  };
}

/** Two tabs that both show a study with `moves`. */
async function twoTabs(moves, head) {
  const link = { store: new MemoryStore() };
  const first = await openTab(link);
  first.edit({ kind: "graft", path: moves }, head);
  await first.settle();
  return [first, await openTab(link), link];
}

async function settle(...all) {
  for (const tab of [...all, ...all]) await tab.settle();
}

test("two versions of a note are both kept, and typing on changes only one's own", async () => {
  const [a, b] = await twoTabs(["f5"]);
  a.note(["f5"], "sharp");
  await a.settle();
  b.note(["f5"], "d");
  const refused = b.replica.sync();
  b.note(["f5"], "du");
  b.note(["f5"], "dull");
  await refused;
  await settle(b, a);
  assert.equal(nodeAt(a.root(), ["f5"]).note, "sharp\n\ndull");
  assert.deepEqual([a.conflicts.length, b.conflicts.length], [0, 1]);
  assert.match(b.conflicts[0], /note on f5.*both versions/);
});

test("a deletion spares what its author never saw, whichever arrives first", async () => {
  const deletions = [
    (tab) => tab.cut("f5", "d6"),
    (tab) => tab.replica.change({ kind: "remove", name, seen: tab.root() }),
  ];
  for (const remove of deletions) {
    for (const isFirst of [true, false]) {
      const [a, b] = await twoTabs(["f5", "d6", "c3"]);
      remove(a);
      b.note(["f5", "d6", "c3"], "mine");
      await settle(...(isFirst ? [a, b] : [b, a]));
      assert.equal(nodeAt(a.root(), ["f5", "d6", "c3"]).note, "mine");
      assert.match([...a.conflicts, ...b.conflicts].join(), isFirst ? /They are back/ : /not deleted/);
    }
  }
});

test("no edit changes the moves of a game that was played", async () => {
  const [a] = await twoTabs(["f5", "d6"], { ...HEAD, black: "Ann", record: '{"moves":"f5d6"}' });
  a.add("f5", "f6");
  a.edit({ kind: "order", path: ["f5", "f6"], ranks: [] });
  a.cut("f5", "d6");
  assert.deepEqual(continuation(a.root()), ["f5", "d6"]);
});

test("of two moves in one game the later is a variation, and a stale clock changes nothing", async () => {
  const link = { store: new MemoryStore() };
  const play = (tab, driver, events, isAutomatic = false) => {
    const path = events.filter((event) => event !== "flag");
    const head = {
      ...HEAD,
      record: `{"moves":"${path.join("")}"}`,
      person: "black",
      driver,
      play: { game: events },
    };
    const seen = JSON.stringify(tab.replica.get(name)?.play.game ?? null);
    tab.edit({ kind: "play", path, known: null, seen, isAutomatic }, head);
  };
  const a = await openTab(link);
  play(a, "a", ["f5", "d6"]);
  await a.settle();
  const [b, c] = [await openTab(link), await openTab(link)];
  play(b, "b", ["f5", "d6", "c3"]);
  play(c, "c", ["f5", "d6", "c5"]);
  play(a, "a", ["f5", "d6", "flag"], true);
  await settle(b, c, a);
  assert.deepEqual(link.store.get(name).play.game, ["f5", "d6", "c3"]);
  assert.deepEqual(ranksOf(a.root(), ["f5", "d6", "c5"]), [0, 0, 1]);
  assert.deepEqual([a.conflicts, b.conflicts], [[], []]);
  assert.match(c.conflicts[0], /c5 is kept as a variation/);
});

test("a change waits for its own store, and a stale setting overwrites nothing", async () => {
  const [own, other, storage] = [new MemoryStore("own"), new MemoryStore("other"), new MemoryStorage()];
  const link = { store: own };
  const tab = await openTab(link, storage);
  tab.note([], "for my own");
  tab.replica.change({ kind: "keep", name: "theme", seen: "null", value: "old" });
  link.store = other;
  await assert.rejects(tab.replica.sync(), OtherStore);
  await (await openTab(link, storage)).settle();
  assert.equal(other.rows.size, 0);

  own.sync({ store: "own", since: 0, items: { theme: '"new"' } });
  await (await openTab({ store: own }, storage)).settle();
  assert.deepEqual([own.get(name).root.note, own.get("theme"), storage.size], ["for my own", "new", 0]);
});

test("a tab follows a store that is restored from a backup", async () => {
  const [a, , link] = await twoTabs(["f5"]);
  const backup = Object.assign(new MemoryStore(), structuredClone({ ...link.store }));
  a.add("f5", "d6");
  await a.settle();
  link.store = backup;
  a.add("f5", "f6");
  await a.settle();
  assert.deepEqual(backup.get(name).root, treeOf(["f5", "f6"]));
});

test("a write holds only the changed item, however many there are", async () => {
  const store = new MemoryStore();
  const items = Object.fromEntries(Array.from({ length: 1000 }, (_, id) => [`study/other-${id}`, "{}"]));
  store.sync({ store: store.id, since: 0, items });
  const tab = await openTab({ store });
  tab.add("f5");
  await tab.settle();
  const written = [...store.rows].filter(([, row]) => row.revision > 1).map(([name]) => name.split("/")[0]);
  assert.deepEqual(written, ["study", "receipt"]);
});

/** Each path of the tree, with its node. */
function walk(node, path = []) {
  return [[path, node], ...node.next.flatMap((child) => walk(child, [...path, child.move]))];
}

/** Every move, and every word of a note, is made once, so each is a token that can be looked for. */
const tokensOf = (node) =>
  walk(node).flatMap(([, { move, note = "" }]) => `${move} ${note}`.match(/\w+/g) ?? []);

test("random edits in two tabs, with random disconnections and closings, lose nothing", async () => {
  let conflicts = 0;
  for (let seed = 1; seed <= 150; seed++) {
    let state = seed * 7919;
    const random = (count) => (state = (state * 48271) % 2147483647) % count;
    const pick = (list) => list[random(list.length)];
    const store = new MemoryStore();
    // With an odd seed the tabs are in one browser, and so see each other's outbox.
    const shared = new MemoryStorage();
    const storages = [shared, seed % 2 ? shared : new MemoryStorage()];
    const delay = async () => {
      for (let turns = random(4); turns > 0; turns--) await new Promise(setImmediate);
    };
    const open = async (side) => {
      const link = { store };
      return { link, ...(await openTab(link, storages[side])) };
    };
    const clients = [await open(0), await open(1)];
    const [alive, exchanges] = [new Set(), []];
    let raised = 0;

    for (let step = 0; step < 120; step++) {
      const side = random(2);
      const tab = clients[side];
      const [path, node] = pick(walk(tab.root()));
      const token = `t${step}x`;
      // A token may go only if a user deletes it while it is in sight.
      const forget = (seen) => tokensOf(seen).forEach((token) => alive.delete(token));
      const actions = [
        () => (tab.add(...path, token), alive.add(token)),
        () => (tab.add(...path, token), alive.add(token)),
        () => (tab.note(path, `${node.note ?? ""} ${token}`), alive.add(token)),
        () => (forget({ move: "", note: node.note, next: [] }), tab.note(path, token), alive.add(token)),
        () => path.length > 0 && random(2) && (forget(node), tab.cut(...path)),
        () => tab.edit({ kind: "order", path, ranks: [] }),
        () =>
          random(8) || (forget(tab.root()), tab.replica.change({ kind: "remove", name, seen: tab.root() })),
        () => (tab.replica.change({ kind: "update", name: "drill", add: { asked: 1 } }), raised++),
        () => (tab.link.fault = pick([null, null, "request", "answer"])),
        async () => random(3) || (clients[side] = await open(side)),
      ];
      await pick(actions)();
      if (!tab.isBusy && tab === clients[side] && random(2)) {
        Object.assign(tab.link, { delay });
        tab.isBusy = true;
        exchanges.push(
          tab.replica
            .sync()
            .catch((error) => assert.equal(error.message, "lost"))
            .finally(() => (tab.isBusy = false)),
        );
      }
      await new Promise(setImmediate);
    }

    await Promise.all(exchanges);
    for (const { link } of clients) link.fault = null;
    await settle(...clients, await open(0), await open(1));
    const saved = store.get(name)?.root ?? treeOf([]);
    const lost = [...alive].filter((token) => !tokensOf(saved).includes(token));
    assert.deepEqual(lost, [], `seed ${seed}`);
    assert.equal(store.get("drill")?.asked ?? 0, raised, `seed ${seed}`);
    for (const tab of clients) assert.deepEqual(tab.root(), saved, `seed ${seed}`);
    assert.equal(storages[0].size + storages[1].size, 0, `seed ${seed}`);
    conflicts += clients[0].conflicts.length + clients[1].conflicts.length;
  }
  assert.ok(conflicts > 100, `only ${conflicts} conflicts were tried`);
});
