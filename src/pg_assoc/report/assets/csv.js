// Rules as a file for a spreadsheet.

import { COLUMNS, MEASURES } from "./columns.js";
import { sideName } from "./format.js";

// A spreadsheet takes a cell that starts so for a formula. One that splits lines at semicolons or
// tabs ignores our quotes, and so may start a cell after those.
const FORMULA = /(^|[;\t\r\n])((?:[^\S\t\r\n]|")*[=+\-@])/g;
// It tells Excel that the text is UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

function cell(value) {
  if (value === null) return "";
  if (typeof value === "number") return String(value);
  return `"${value.replace(FORMULA, "$1'$2").replaceAll('"', '""')}"`;
}

export function asCsv({ rules, group, report }) {
  const lines = [
    [...report.groupColumns, ...COLUMNS.map((column) => column.title)],
    ...rules.map((rule) => [
      ...group.values,
      sideName(rule.pre),
      sideName(rule.post),
      ...MEASURES.map(({ key }) => rule[key]),
      rule.ruleid,
    ]),
  ];
  return BYTE_ORDER_MARK + lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
}
