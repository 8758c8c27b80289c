// The contract of `work/sync`, in memory, and a stand-in for the browser's localStorage.

export class MemoryStore {
  revision = 0;
  rows = new Map();

  constructor(id = "store") {
    this.id = id;
  }

  sync({ store, since, items }) {
    const news = [...this.rows]
      .filter(([, row]) => row.revision > since)
      .map(([name, row]) => [name, row.text]);
    const accepted = store === this.id && since <= this.revision && !news.some(([name]) => name in items);
    if (accepted && Object.keys(items).length > 0) {
      this.revision++;
      for (const [name, text] of Object.entries(items))
        this.rows.set(name, { revision: this.revision, text });
    }
    return { store: this.id, revision: this.revision, accepted, items: Object.fromEntries(news) };
  }

  get(name) {
    return JSON.parse(this.rows.get(name)?.text ?? "null");
  }
}

export class MemoryStorage extends Map {
  get length() {
    return this.size;
  }
  key = (index) => [...this.keys()][index] ?? null;
  getItem = (key) => this.get(key) ?? null;
  setItem = (key, value) => this.set(key, value);
  removeItem = (key) => this.delete(key);
}
