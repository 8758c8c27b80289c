// The course of a reviewed game: a graph of Black's lead and winning chances, which a click or a drag moves through.

/** The room round the plot for labels, in pixels. */
const MARGIN = { left: 32, right: 36, top: 8, bottom: 20 };

export class Graph {
  #svg;
  /** @type {ReviewView} */
  #review = { moves: [], summary: null };
  /** @type {number | null} */
  #cursor = null;
  #pitch = 1;

  /**
   * @param {SVGSVGElement} svg
   * @param {(moves: number) => void} onPick Gets the number of moves before the position picked.
   */
  constructor(svg, onPick) {
    this.#svg = svg;
    /** @param {MouseEvent} event */
    const pick = (event) => {
      const at = Math.round((event.clientX - svg.getBoundingClientRect().left - MARGIN.left) / this.#pitch);
      onPick(Math.max(0, Math.min(this.#review.moves.length, at)));
    };
    svg.onclick = pick;
    svg.onpointermove = (event) => event.buttons === 1 && pick(event);
    new ResizeObserver(() => this.#draw()).observe(svg);
  }

  /**
   * @param {ReviewView} review
   * @param {number | null} cursor
   */
  show(review, cursor) {
    this.#review = review;
    this.#cursor = cursor;
    this.#draw();
  }

  #draw() {
    const { width, height } = this.#svg.getBoundingClientRect();
    if (width === 0) return;
    const { moves, summary } = this.#review;
    const [left, right, top, bottom] = [
      MARGIN.left,
      width - MARGIN.right,
      MARGIN.top,
      height - MARGIN.bottom,
    ];
    const leads = [...moves.map((move) => move?.lead), summary?.lead];
    const range = 8 * Math.ceil(Math.max(1, ...leads.map((lead) => Math.abs(lead ?? 0))) / 8);
    this.#pitch = (right - left) / Math.max(1, moves.length);
    const x = (/** @type {number} */ at) => left + at * this.#pitch;
    const y = (/** @type {number} */ lead) => (top + bottom) / 2 - (lead / range) * ((bottom - top) / 2);

    this.#svg.replaceChildren();
    this.#add("rect", { class: "plot", x: left, y: top, width: right - left, height: bottom - top, rx: 6 });
    for (const lead of [range, range / 2, 0, -range / 2, -range]) {
      if (Math.abs(lead) < range) this.#add("path", { class: "grid", d: `M${left} ${y(lead)}H${right}` });
      this.#add(
        "text",
        { x: left - 5, y: y(lead) + 4, "text-anchor": "end" },
        `${lead > 0 ? "+" : ""}${lead}`,
      );
    }
    for (const sign of [1, -1]) {
      const points = outline(leads, sign);
      if (points.length === 0) continue;
      const d = `M${x(points[0][0])} ${y(0)}${points.map(([at, lead]) => `L${x(at)} ${y(lead)}`).join("")}V${y(0)}Z`;
      this.#add("path", { class: sign > 0 ? "black" : "white", d });
    }
    this.#drawChances(x, (chances) => y((chances / 50 - 1) * range), right);
    const solved = moves.findIndex((move) => move?.exact);
    if (solved >= 0) this.#add("path", { class: "solved", d: `M${x(solved)} ${top}V${bottom}` });
    if (solved >= 0 && right - x(solved) > 50) {
      const isBlackAhead = (leads.findLast((lead) => lead !== undefined) ?? 0) > 0;
      this.#add(
        "text",
        { class: "inside", x: x(solved) + 5, y: isBlackAhead ? bottom - 6 : top + 14 },
        "solved",
      );
    }
    if (this.#cursor !== null)
      this.#add("path", { class: "cursor", d: `M${x(this.#cursor)} ${top}V${bottom}` });
    moves.forEach((move, at) => {
      if (at === 0 || at % 10 === 9) {
        this.#add("text", { x: x(at), y: height - 4, "text-anchor": "middle" }, String(at + 1));
      }
      if (!move?.label) return;
      this.#add("circle", { class: move.verdict, cx: x(at), cy: y(move.lead), r: move.decisive ? 5.5 : 3.5 });
    });
  }

  /**
   * A line over the leads, with its own scale from 0 to 100 % on the right.
   * @param {(at: number) => number} x
   * @param {(chances: number) => number} y
   * @param {number} right
   */
  #drawChances(x, y, right) {
    const points = [...this.#review.moves, this.#review.summary].flatMap((step, at) =>
      step ? [`${x(at)},${y(step.chances)}`] : [],
    );
    this.#add("polyline", { class: "chances", points: points.join(" ") });
    for (const chances of [100, 50, 0]) {
      this.#add("text", { class: "chances", x: right + 4, y: y(chances) + 4 }, `${chances}%`);
    }
  }

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  #add(tag, attributes, text = "") {
    const shape = this.#svg.appendChild(document.createElementNS(this.#svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
    shape.textContent = text;
  }
}

/**
 * The part of the curve on one side of zero, as pairs of a move and a lead.
 * @param {(number | undefined)[]} leads
 * @param {number} sign
 */
function outline(leads, sign) {
  return leads.flatMap((lead, at) => {
    if (lead === undefined) return [];
    const before = leads[at - 1] ?? 0;
    const crossing = before * lead < 0 ? [[at - lead / (lead - before), 0]] : [];
    return [...crossing, [at, lead * sign > 0 ? lead : 0]];
  });
}
