// Where the site is, which behind a proxy may be a sub-path such as /dice.

/** The path of the front page without its last slash: "" or "/dice". */
export const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);

/** @param {string} path A path within the site, such as "/workshop". */
export const siteUrl = (path) => ROOT + path;

/**
 * Add a style sheet that only a module fetched later has use for.
 * @param {string} path Within the static folder, such as "ladder/ladder.css".
 * @returns {Promise<unknown>} Settles once it applies, or has failed to load.
 */
export function loadStyle(path) {
  const link = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: siteUrl(`/static/${path}`),
  });
  document.head.append(link);
  return new Promise((done) => (link.onload = link.onerror = done));
}
