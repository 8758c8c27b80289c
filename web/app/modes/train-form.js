// The Train tab's form, which makes a repertoire of a study or of the book's lines.

import { capitalized, find, findAs } from "../../shared/dom.js";
import { post } from "../api.js";
import { remember, valuesOf } from "../forms.js";
import { openingOptions } from "../library.js";
import { idOf } from "../repertoires.js";
import { openedStudy, saveStudy, studyOf } from "../studies.js";
import { messageOf } from "../toast.js";
import { keep } from "../work.js";

const form = findAs("#repertoire-form", HTMLFormElement);
const opening = findAs("[name=opening]", HTMLSelectElement, form);
const trouble = find("#repertoire-error");

/** @param {(made: import("../repertoires.js").Repertoire) => void} onMade */
export function setUpRepertoireForm(onMade) {
  opening.append(...openingOptions());
  remember(form, () => (trouble.hidden = true));
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const made = await makeRepertoire();
      keep(idOf(made), made);
      trouble.hidden = true;
      onMade(made);
    } catch (error) {
      trouble.textContent = capitalized(messageOf(error));
      trouble.hidden = false;
    }
  };
}

/** @param {boolean} isFirst Whether the user has no repertoire yet. */
export function showRepertoireForm(isFirst) {
  find("button", form).className = isFirst ? "primary" : "";
  find("option[value=study]", form).textContent = `The open study: ${openedStudy().title}`;
}

async function makeRepertoire() {
  const choices = valuesOf(form);
  const color = /** @type {Color} */ (choices.color);
  const [within, plies] = [Number(choices.within), Number(choices.plies)];
  const source =
    choices.from === "study"
      ? openedStudy()
      : studyOf(await post("train/lines", { position: choices.opening, color, within, plies }));
  if (source.data.root.next.length === 0)
    throw new Error("the open study has no moves: play some in Explore");
  saveStudy(source);
  const named = `${opening.selectedOptions[0].text}, to move ${plies} within ${within}`;
  return { study: source.name, color, name: choices.from === "study" ? source.title : named };
}
