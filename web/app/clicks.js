// A double click on a button of the class `destructive` counts as one click.
//
// The first click often puts another control under the pointer, so the later clicks are ignored wherever
// they land.

let isGuarded = false;

export function setUpClicks() {
  addEventListener("click", ignoreRepeat, { capture: true });
}

/** @param {MouseEvent} event */
function ignoreRepeat(event) {
  // A key or a script has made this click.
  if (event.detail === 0) return;
  const isRepeat = event.detail > 1;
  const isDestructive = event.target instanceof Element && event.target.closest(".destructive") !== null;
  isGuarded = isDestructive || (isRepeat && isGuarded);
  if (!isRepeat || !isGuarded) return;
  event.preventDefault();
  event.stopPropagation();
  // Space would press the button that has the focus.
  if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}
