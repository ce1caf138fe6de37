// Keeps a reader's place when the views are drawn again, and makes each view one stop for Tab.
// A control's data-id is the same from one drawing to the next.

const STOPS = "[data-id]";
// For each view, the control that had the focus last.
const lastUsed = new WeakMap();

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
  draw();
  document.querySelectorAll("[data-arrows]").forEach(leaveOneStop);
  if (!section) return;
  const same = focused.isConnected ? focused : withId(focused.dataset.id, view ?? section);
  const next = same ?? (view ?? section).querySelector("[tabindex='0']");
  if (!next?.offsetParent) return;
  next.focus({ preventScroll: true });
  if (same) scrollBy(0, same.getBoundingClientRect().top - top);
  else next.scrollIntoView({ block: "nearest" });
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
