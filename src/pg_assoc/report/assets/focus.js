// Keeps a reader's place when the views are drawn again, and makes each view one stop for Tab.
// A control's data-id is the same from one drawing to the next.

const STOPS = "[data-id]";
// The room, in pixels, that is left around the pointer.
const CLEARANCE = 24;
// For each view, the control that had the focus last.
const lastUsed = new WeakMap();

// How far down the window the last press was. It is null after a key.
let pointerY = null;

const stopsOf = (view) => [...view.querySelectorAll(STOPS)].filter((stop) => stop.offsetParent);
const withId = (id, within) => [...within.querySelectorAll(STOPS)].find((s) => s.dataset.id === id);

function leaveOneStop(view) {
  const stops = stopsOf(view);
  const kept = stops.find((stop) => stop.dataset.id === lastUsed.get(view)) ?? stops[0];
  for (const stop of stops) stop.tabIndex = stop === kept ? 0 : -1;
}

export function keepingPlace(draw) {
  const focused = document.activeElement;
  const [view, section] = [focused.closest("[data-arrows]"), focused.closest("section")];
  const top = focused.getBoundingClientRect().top;
  document.body.style.minHeight = "";
  draw();
  document.querySelectorAll("[data-arrows]").forEach(leaveOneStop);
  if (!section) return;
  const same = focused.isConnected ? focused : withId(focused.dataset.id, view ?? section);
  const next = same ?? (view ?? section).querySelector("[tabindex='0']");
  if (!next?.offsetParent) return;
  next.focus({ preventScroll: true });
  if (same) holdAt(top, same);
  else next.scrollIntoView({ block: "nearest" });
}

function holdAt(top, element) {
  const wanted = scrollY + element.getBoundingClientRect().top - top;
  // A page that has become shorter could not be scrolled so far.
  document.body.style.minHeight = `${wanted + innerHeight}px`;
  scrollTo(scrollX, wanted);
}

// Scrolling would put something else under the pointer. So after a press, a box that is out of
// sight floats at an edge of the window that is clear of the pointer.
export function bringIntoSight(box) {
  const { top, bottom, left, width, height } = box.getBoundingClientRect();
  if (pointerY === null) box.scrollIntoView({ block: "nearest" });
  else if (top < 0 || bottom > innerHeight) {
    const isBelow = pointerY + CLEARANCE < Math.max(innerHeight - height, innerHeight / 2);
    box.classList.add("floating");
    Object.assign(box.style, { left: `${left}px`, width: `${width}px` });
    box.style[isBelow ? "bottom" : "top"] = 0;
    box.style.maxHeight = `${(isBelow ? innerHeight - pointerY : pointerY) - CLEARANCE}px`;
  }
}

export function listenForPointer() {
  const remember = (event) => {
    pointerY = event.clientY ?? null;
  };
  for (const name of ["pointerdown", "keydown"])
    addEventListener(name, remember, { capture: true });
}

// Left and right go through everything, and up and down from rule to rule.
function afterKey(key, from, stops) {
  const isRule = (stop) => stop.hasAttribute("aria-pressed") && !stop.classList.contains("item");
  const place = stops.indexOf(from);
  return {
    ArrowRight: stops[place + 1] ?? from,
    ArrowLeft: stops[place - 1] ?? from,
    ArrowDown: stops.slice(place + 1).find(isRule) ?? from,
    ArrowUp: stops.slice(0, place).findLast(isRule) ?? from,
    Home: stops[0],
    End: stops.at(-1),
  }[key];
}

export function listenForArrows() {
  for (const view of document.querySelectorAll("[data-arrows]")) {
    view.addEventListener("focusin", ({ target }) => {
      if (target.dataset.id) lastUsed.set(view, target.dataset.id);
      leaveOneStop(view);
    });
    view.addEventListener("keydown", (event) => {
      const isOurs = event.target.dataset.id && !(event.altKey || event.metaKey);
      const next = isOurs && afterKey(event.key, event.target, stopsOf(view));
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }
}
