// Rules as a link. They ride in the fragment, which a browser does not send to the server.

import { saveBlob } from "../lib/api.js";
import { siteUrl } from "../lib/site.js";

const MOST_BYTES = 512 * 1024;

export async function linkTo(rules) {
  const packed = new Blob([rules]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${siteUrl("/workshop")}#rules=${safe}`;
}

export async function rulesFrom(fragment) {
  try {
    const text = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(text, (mark) => mark.charCodeAt(0))]).stream();
    const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
    const parts = [];
    for (let size = 0; size <= MOST_BYTES; size += parts.at(-1).length) {
      const { done, value } = await reader.read();
      if (done) return await new Blob(parts).text();
      parts.push(value);
    }
  } catch {
    throw new Error(
      "That link is damaged, perhaps cut short. Ask for it again, or for the rules file.",
    );
  }
  throw new Error("That link holds more than a rules file may.");
}

export const saveFile = (name, text, type) => saveBlob(name, new Blob([text], { type }));

/** A title as the stem of a file's name. */
export const stem = (title) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-") ?? "house-rules";
