// What the site adds to the board's page: the progress of the download, working offline, and the buttons
// that export and import all work.

import { messageOf } from "../app/toast.js";
import { element, find } from "../shared/dom.js";
import { exportWork, importWork } from "./backup.js";
import { files, weights } from "./engines.js";

async function showDownload() {
  const [text, bar] = [element("span", {}, "Loading the engine"), element("progress")];
  const box = element("label", { id: "download", className: "card" }, text, bar);
  files.addEventListener("progress", () => {
    text.textContent = "Loading the engine";
    if (files.progress > 0) bar.value = files.progress;
  });
  files.addEventListener("error", () => (text.textContent = "The engine did not load; trying again"));
  document.body.append(box);
  await weights;
  box.remove();
}

/** Only after the download, so that the service worker finds the weights in the browser's cache. */
async function workOffline() {
  if (!("serviceWorker" in navigator)) return;
  await navigator.serviceWorker.register("service-worker.js");
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = "ready";
}

function addBackup() {
  const fault = element("p", { id: "backup-error", className: "fault", role: "alert", hidden: true });
  const orShowFault = (/** @type {() => Promise<void>} */ act) => async () => {
    fault.hidden = true;
    await act().catch((error) => Object.assign(fault, { hidden: false, textContent: messageOf(error) }));
  };

  const save = orShowFault(async () => {
    const href = URL.createObjectURL(await exportWork());
    element("a", { href, download: `flank-work-${new Date().toISOString().slice(0, 10)}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  const chooser = element("input", { id: "import-file", type: "file", accept: ".json", hidden: true });
  chooser.onchange = orShowFault(async () => {
    const [file] = chooser.files ?? [];
    chooser.value = "";
    if (!file) return;
    await importWork(file, (count) =>
      confirm(
        `The file has another version of ${count} of the items saved here. Replace them with the file's?`,
      ),
    );
    location.reload();
  });

  const buttons = [
    element("button", { id: "export-work", onclick: save }, "Export all work"),
    element("button", { id: "import-work", onclick: () => chooser.click() }, "Import…"),
  ];
  find("#open-dialog").append(
    element(
      "section",
      { id: "backup", className: "stack" },
      element("small", {}, "Your work is kept only in this browser. Export it to keep a copy or to move it."),
      element("div", { className: "buttons" }, ...buttons, chooser),
      fault,
    ),
  );
}

addBackup();
showDownload().then(workOffline).catch(console.warn);
