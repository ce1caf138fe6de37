// Files that a reader takes away: a copy of the page that opens on their view, and downloads.

import { html } from "./dom.js";

const LONGEST_NAME = 120;
// Modules run before anything is drawn, so this is the page as it was written.
const blank = document.documentElement.cloneNode(true);

// The name of a file, made of some descriptions. It keeps only what every file system allows.
function fileName(descriptions, ending) {
  const words = descriptions.join(" ").match(/[\p{L}\p{M}\p{N}]+(\.\d+)?%?/gu) ?? ["page"];
  return `${[...words.join("-")].slice(0, LONGEST_NAME).join("")}.${ending}`;
}

export function download(text, descriptions, ending) {
  const href = URL.createObjectURL(new Blob([text], { type: `text/${ending}` }));
  html("a", { href, download: fileName(descriptions, ending) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A mailed file has no address, so the copy holds the address within it.
export function savePage(address, descriptions) {
  blank.dataset.address = address;
  download(`<!doctype html>\n${blank.outerHTML}`, [document.title, ...descriptions], "html");
}

export const savedAddress = document.documentElement.dataset.address;
