// The workshop's requests. A closed server takes them only with its owner's key.

import { api } from "../lib/api.js";
import { recall } from "../lib/keys.js";

/** @param {string} path Under /api. @param {object} body @returns {Promise<any>} */
export const post = (path, body) => api(path, { body, key: recall("owner") });
