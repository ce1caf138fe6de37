import assert from "node:assert/strict";
import { test } from "node:test";

import { evenAxis, spreadingAxis } from "../../src/pg_assoc/report/assets/axes.js";
import { percent, ratio } from "../../src/pg_assoc/report/assets/format.js";
import { keyOfSides, matches, unpacked } from "../../src/pg_assoc/report/assets/rules.js";
import { selection } from "../../src/pg_assoc/report/assets/selection.js";
import {
  changed,
  fromAddress,
  NO_FILTERS,
  opening,
  toAddress,
} from "../../src/pg_assoc/report/assets/state.js";

const ODD = 'a&b=#"%+ 牛';
const rule = (id, pre, post, count, lift) => [id, pre, post, count, count / 100, 0.5, lift, null];
const report = unpacked({
  items: ["", "Crème", ODD, "dairy"],
  categories: [3],
  groupColumns: ["store"],
  order: "lift",
  groups: [
    { values: [null], total: 1, baskets: 50, rules: [rule(1, [2, 0], [1], 5, 2)] },
    {
      values: ["b"],
      total: 2,
      baskets: 100,
      rules: [rule(2, [0, 2], [1], 9, 2), rule(3, [1], [3], 20, 3)],
    },
  ],
});
const start = opening(report);
const shown = (changes) =>
  selection(changed(start, changes, report), report).rules.map((r) => r.ruleid);

test("it opens on the largest group, with an empty address", () => {
  assert.deepEqual(shown({}), [3, 2]);
  assert.equal(toAddress(start, report), "#");
});

test("every state comes back from its address", () => {
  const mark = { mark: keyOfSides([ODD, ""], ["Crème"]), markedIn: "plane" };
  for (const changes of [
    { pre: "", post: "Crème", ...mark },
    { search: ODD, order: "-count", page: 3 },
    { group: "[null]", minCount: 0, minLift: 1.5, minPercent: 12.5, maxItems: 3, ...mark },
    { categories: "only" },
  ]) {
    const state = changed(start, changes, report);
    assert.deepEqual(state, { ...start, ...changes });
    assert.deepEqual(fromAddress(toAddress(state, report), report), state);
  }
});

test("what cannot be in an address is ignored", () => {
  const broken = "#group=x&order=__proto__&page=-1&minLift=abc&mark=%5B%5B&markedIn=x&categories=1";
  assert.deepEqual(fromAddress(broken, report), start);
  assert.deepEqual(fromAddress('#mark=[["x"],["y"]]', report), start);
});

test("a filter returns to the first page, and a mark does not", () => {
  const later = changed(start, { page: 2 }, report);
  assert.equal(changed(later, { minCount: 1 }, report).page, 1);
  assert.equal(changed(later, { mark: keyOfSides(["Crème"], ["dairy"]) }, report).page, 2);
});

test("a mark outlasts a group that lacks its rule, but not a filter that drops it", () => {
  const state = changed(start, { mark: keyOfSides(["Crème"], ["dairy"]) }, report);
  assert.equal(changed(state, { group: "[null]" }, report).mark, state.mark);
  assert.equal(changed(state, { minCount: 20 }, report).mark, state.mark);
  assert.equal(changed(state, { minCount: 21 }, report).mark, null);
});

test("filters", () => {
  assert.deepEqual(shown({ search: "creme, DAIRY" }), [3]);
  assert.deepEqual(shown({ pre: "" }), [2]);
  assert.deepEqual(shown({ categories: "hidden" }), [2]);
  assert.deepEqual(shown({ categories: "only" }), [3]);
  assert.deepEqual(shown({ maxItems: 2 }), [3]);
});

test("a rule passes the minimum that it is shown as, and none above", () => {
  for (let n = 1; n < 994; n++) {
    const own = { ...report.groups[0].rules[0], confidence: n / 1000, lift: n ** 1.5 / 13 };
    const [minPercent, minLift] = [percent(own.confidence), ratio(own.lift)].map((text) =>
      Number(text.replace(/[,%]/g, "")),
    );
    assert.ok(matches({ ...NO_FILTERS, minPercent, minLift }, report)(own));
    assert.ok(!matches({ ...NO_FILTERS, minPercent: minPercent + 0.001 }, report)(own));
    assert.ok(!matches({ ...NO_FILTERS, minLift: minLift + 0.001 }, report)(own));
  }
});

test("an axis holds every value and a few ticks, none above all baskets", () => {
  for (const values of [[1], [0.3, 0.3], [0.25, 1], [1e-6, 0.9], [0.002, 0.075], [0.99, 1]]) {
    for (const { at, ticks } of [evenAxis(values, 7), spreadingAxis(values, 4)]) {
      assert.ok(
        [...values, ...ticks].every((share) => at(share) >= 0 && at(share) <= 1),
        `${values}`,
      );
      assert.ok(ticks.length >= 2 && ticks.length <= 8 && ticks.at(-1) < 1.0001, `${ticks}`);
    }
  }
});
