// A table of four on each server, spoken to in its own protocol.
// A table has `move()`, and calls `heard(seat, progress)` whenever a seat is pushed an update.

import { once } from "node:events";
import http from "node:http";
import { io } from "socket.io-client";
import WebSocket from "ws";

const NAMES = ["Ann", "Bo", "Cy", "Di"];
let tablesMade = 0;

/** One operation of a JSON Patch. No key in these views needs escaping. */
function apply(view, { op, path, value }) {
  const steps = path.split("/").slice(1);
  const last = steps.pop();
  const parent = steps.reduce((part, step) => part[step], view);
  if (Array.isArray(parent)) parent.splice(last, op !== "add", ...(op === "remove" ? [] : [value]));
  else if (op === "remove") delete parent[last];
  else parent[last] = value;
}

/** POST `body`, or GET if there is none. */
function ask(url, body, { key, agent } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  const method = body ? "POST" : "GET";
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, headers, agent }, (reply) => {
      const chunks = [];
      reply.on("data", (chunk) => chunks.push(chunk));
      reply.on("end", () => {
        const text = Buffer.concat(chunks).toString();
        if (reply.statusCode < 300) resolve(JSON.parse(text));
        else reject(new Error(`${reply.statusCode} ${text}`));
      });
    });
    // As a browser does, try again if the server had just closed an idle connection.
    const again = () => resolve(ask(url, body, { key, agent }));
    request.on("error", (error) => (request.reusedSocket ? again() : reject(error)));
    request.end(JSON.stringify(body));
  });
}

export async function splitdice(urls, heard, { setUp, onSocket, apart }) {
  const home = tablesMade++;
  const urlOf = (place) => urls[(home + (apart ? place : 0)) % urls.length];
  const made = await ask(`${urlOf(0)}/api/tables`, { ...setUp, players: NAMES });
  const seats = [];
  for (const [place, { key }] of made.seats.entries()) {
    const base = `${urlOf(place)}/api/tables/${made.table}`;
    const socket = new WebSocket(`${base.replace("http", "ws")}/live`);
    const seat = { key, base, socket, agent: new http.Agent({ keepAlive: true }) };
    socket.on("open", () => socket.send(JSON.stringify({ key, patches: true })));
    socket.on("message", (data) => {
      const { view, patch, lines, error } = JSON.parse(data);
      if (error) throw new Error(error.message);
      if (view) heard(place, (seat.view = view).journal.at(-1).number);
      for (const operation of patch ?? []) apply(seat.view, operation);
      if (patch) heard(place, lines.at(-1).number);
    });
    await once(socket, "message");
    // Each seat has a connection of its own, already open, as it would after loading the page.
    if (!onSocket) await ask(`${base}/view`, undefined, seat);
    seats.push(seat);
  }
  let moves = 0;
  return {
    async move() {
      const seat = seats[(moves >> 1) % 4];
      const { id, stamp, options } = seat.view.prompts[0];
      const value = options?.[moves % options.length].option.key ?? "";
      const move = { type: "answer", request: `${moves++}`, prompt: id, stamp, value };
      if (onSocket) seat.socket.send(JSON.stringify(move));
      else await ask(`${seat.base}/moves`, move, seat);
    },
  };
}

export async function boardgame([url], heard) {
  const { matchID } = await ask(`${url}/games/split/create`, { numPlayers: 4 });
  const seats = [];
  for (const [seat, playerName] of NAMES.entries()) {
    const playerID = `${seat}`;
    const joined = await ask(`${url}/games/split/${matchID}/join`, { playerID, playerName });
    const credentials = joined.playerCredentials;
    const socket = io(`${url}/split`, { transports: ["websocket"], forceNew: true });
    socket.on("update", (_, state) => heard(seat, state._stateID));
    socket.emit("sync", matchID, playerID, credentials, 4);
    await new Promise((resolve) => socket.once("sync", resolve));
    heard(seat, 0);
    seats.push({ socket, playerID, credentials });
  }
  let moves = 0;
  return {
    async move() {
      const { socket, playerID, credentials } = seats[(moves >> 1) % 4];
      const [type, args] = moves % 2 ? ["keep", [moves % 3, 3]] : ["roll", []];
      const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
      socket.emit("update", action, moves++, matchID, playerID);
    },
  };
}
