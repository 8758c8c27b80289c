// Exports of the game shown: a link, text formats and a picture.

import { element, find, findAs } from "../shared/dom.js";
import { post } from "./api.js";
import { valuesOf } from "./forms.js";
import { fragmentOf } from "./link.js";
import { study } from "./studies.js";
import { currentMode } from "./tabs.js";
import { messageOf } from "./toast.js";

/** @type {Record<string, { extension?: string, about: string }>} */
const FORMATS = {
  link: { about: "It opens the position shown, wherever flank runs on this port." },
  transcript: { extension: "txt", about: "The moves of the line shown, to its end." },
  sgf: { extension: "sgf", about: "The main line with all variations and notes." },
  pgn: { extension: "pgn", about: "The main line with all variations and notes." },
  svg: { extension: "svg", about: "The moves up to the position shown, numbered." },
};
/** A PNG has this many pixels to each of the SVG's, so that it stays sharp in print. */
const PNG_SCALE = 3;

const dialog = findAs("#export-dialog", HTMLDialogElement);
const form = findAs("#export-form", HTMLFormElement);
const text = findAs("#exported", HTMLTextAreaElement);
const picture = findAs("#picture", HTMLImageElement);
/** @type {import("./study.js").Study} */
let exported;

export function setUpExport() {
  find("#export").onclick = async () => {
    exported = (await currentMode().exported?.()) ?? study;
    dialog.showModal();
    await show();
  };
  form.oninput = show;
  find("#copy").onclick = async () => {
    await navigator.clipboard.writeText(text.value);
    find("#copy").textContent = "Copied";
  };
  find("#save").onclick = () => save(new Blob([text.value]), FORMATS[valuesOf(form).format].extension);
  find("#save-png").onclick = async () => {
    await picture.decode();
    const [width, height] = [PNG_SCALE * picture.naturalWidth, PNG_SCALE * picture.naturalHeight];
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
    save(await canvas.convertToBlob(), "png");
  };
}

async function show() {
  const { format } = valuesOf(form);
  // Nothing of an earlier export may be copied or saved in the meantime.
  text.value = text.dataset.format = "";
  for (const id of ["#picture", "#copy", "#save", "#save-png"]) find(id).hidden = true;
  const written = await write(format).catch((error) => {
    find("#export-about").textContent = messageOf(error);
    return null;
  });
  if (written === null || format !== valuesOf(form).format) return;
  [text.value, text.dataset.format] = [written, format];
  if (format === "svg") picture.src = `data:image/svg+xml,${encodeURIComponent(written)}`;
  picture.hidden = find("#save-png").hidden = format !== "svg";
  text.hidden = find("#copy").hidden = format === "svg";
  find("#save").hidden = !FORMATS[format].extension;
  find("#save").textContent = format === "svg" ? "Save as SVG" : "Save";
  find("#copy").textContent = "Copy";
  find("#export-about").textContent = FORMATS[format].about;
}

/** @param {string} format */
async function write(format) {
  if (format === "link") return `${location.origin}${location.pathname}${fragmentOf(exported)}`;
  const moves = { transcript: exported.line, svg: exported.path }[format] ?? exported.mainLine;
  const lines = (format === "sgf" || format === "pgn" ? exported.lines() : []).map((nodes) => ({
    position: exported.text(nodes.map((node) => node.move)),
    notes: nodes.map((node) => node.note ?? ""),
  }));
  const [main = { position: exported.text(moves) }, ...variations] = lines;
  const { record, root } = exported.data;
  /** @type {Exported} */
  const answer = await post("export", { ...main, format, record, comment: root.note ?? "", variations });
  return answer.text;
}

/**
 * @param {Blob} contents
 * @param {string} [extension]
 */
function save(contents, extension) {
  const name = [exported.data.black, exported.data.white].filter(Boolean).join(" - ") || "othello";
  const href = URL.createObjectURL(contents);
  element("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
