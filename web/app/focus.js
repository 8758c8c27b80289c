// Keeps the keyboard's place when the control that has the focus is redrawn or hidden.

import { find } from "../shared/dom.js";

/** @type {{ control: HTMLElement, list: Element | null | undefined } | null} */
let last = null;

export function setUpFocus() {
  const main = find("main");
  main.addEventListener("focusin", ({ target }) => {
    const isButton = target instanceof HTMLButtonElement && target.matches(":focus-visible");
    last = isButton ? { control: target, list: target.parentElement?.closest("[id]") } : null;
  });
  document.addEventListener("pointerdown", () => (last = null));
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden"] };
  new MutationObserver(restoreFocus).observe(main, changes);
  // A control that was clicked gives up the focus, or Space would press it again.
  document.addEventListener("click", (event) => {
    if (event.detail > 0 && document.activeElement?.matches("button, [type=checkbox]")) {
      /** @type {HTMLElement} */ (document.activeElement).blur();
    }
  });
}

/** Prefers the list's current entry, and then a button that reads as the lost one did. */
function restoreFocus() {
  if (!last?.list || last.control.checkVisibility()) return;
  const { control, list } = last;
  if (document.activeElement !== document.body && document.activeElement !== control) return;
  const buttons = [...list.querySelectorAll("button")].filter((button) => button.checkVisibility());
  const heir =
    buttons.find((button) => button.textContent === control.textContent && button.ariaCurrent) ??
    buttons.find((button) => button.matches("#tree [aria-current]")) ??
    buttons.find((button) => button.textContent === control.textContent) ??
    buttons.find((button) => !button.disabled);
  heir?.focus({ preventScroll: true });
}
