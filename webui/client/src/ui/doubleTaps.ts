/** A tap often puts another button under the finger. The second half of a double tap must not press it. */

const DOUBLE_TAP = 500; // milliseconds from the first tap, as on Windows
const LEAST_COVER = 250; // from the change, where a slow answer brought it late
const WATCHED = 2000;

function cover(x: number, y: number, time: number) {
  const patch = Object.assign(document.createElement("div"), { className: "tap-cover" });
  Object.assign(patch.style, { left: `${x}px`, top: `${y}px` });
  // A modal dialog lies over everything outside it.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(patch);
  setTimeout(() => patch.remove(), time);
}

/** On slow Wi-Fi the tapped button goes with the reply, and the next question only comes some time after. */
function coverLateButtons(x: number, y: number) {
  const under = () => document.elementsFromPoint(x, y).find((each) => each.matches("button"));
  let last = under();
  const observer = new MutationObserver(() => {
    const before = last;
    last = under();
    if (last && last !== before) cover(x, y, LEAST_COVER);
  });
  observer.observe(document.body, { subtree: true, childList: true });
  setTimeout(() => observer.disconnect(), WATCHED);
}

/** Covers a tapped spot for a moment once it means something else. A key that stays as it is may be tapped fast. */
export function ignoreDoubleTaps() {
  const watch = ({ target, detail, clientX: x, clientY: y }: MouseEvent) => {
    const tapped = (target as Element).closest("button, a");
    if (!tapped || !detail) return; // not by a finger or a mouse
    const [text, start] = [tapped.textContent, performance.now()];
    let busy = false;
    const observer = new MutationObserver(() => {
      const wasBusy = busy;
      busy = tapped.getAttribute("aria-busy") === "true";
      const same = tapped.contains(document.elementFromPoint(x, y)) && tapped.textContent === text;
      if (same && (busy || !wasBusy)) return;
      observer.disconnect();
      cover(x, y, Math.max(start + DOUBLE_TAP - performance.now(), wasBusy ? LEAST_COVER : 0));
      if (wasBusy) coverLateButtons(x, y);
    });
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    setTimeout(() => observer.disconnect(), WATCHED);
  };
  document.addEventListener("click", watch, true);
}
