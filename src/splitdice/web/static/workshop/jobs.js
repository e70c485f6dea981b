// Work for the server's analysis process, which can take long and can be cancelled.

import { requestId } from "../lib/api.js";
import { button, h } from "../lib/dom.js";
import { redraw } from "./page.js";
import { post } from "./server.js";

/** One kind of work. Starting it again drops the run before, here and on the server. */
export class Job {
  busy = false;
  /** Why the last run gave no result. */
  problem = "";
  #runs = 0;

  /**
   * @param {string} path Under /api/workshop.
   * @param {string} [client] Jobs that share this name take each other's place on the server.
   */
  constructor(path, client = requestId()) {
    this.client = client;
    this.path = path;
  }

  /**
   * The caller redraws the page, as this starts and once it has the result.
   * @param {object} wish
   * @returns {Promise<any>} The result, or null if it failed or was dropped.
   */
  async run(wish) {
    const mine = ++this.#runs;
    Object.assign(this, { busy: true, problem: "" });
    const body = { ...wish, client: this.client };
    const reply = await post(`/workshop/${this.path}`, body).catch((error) => error);
    if (mine !== this.#runs) return null;
    // An older request can reach the server after a newer one, and take its place.
    if (reply.code === "superseded") return this.run(wish);
    Object.assign(this, { busy: false, problem: reply instanceof Error ? reply.message : "" });
    return reply instanceof Error ? null : reply;
  }

  /** Stop waiting for the result. The server's next job under this name drops its work. */
  forget() {
    this.#runs += 1;
    Object.assign(this, { busy: false, problem: "" });
  }

  cancel() {
    if (this.busy) post("/workshop/cancellations", { client: this.client }).catch(() => {});
    this.forget();
  }

  /** While it runs, a line with Cancel, which fades in only if the work is slow. @param {string} doing */
  progress(doing) {
    const stop = () => {
      this.cancel();
      this.problem = "Cancelled.";
      redraw();
    };
    return (
      this.busy &&
      h("p.in-progress.row", { key: "working" }, doing, button("Cancel", stop, { class: "small" }))
    );
  }
}
