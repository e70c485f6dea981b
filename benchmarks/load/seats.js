// A table of four on each server, spoken to in its own protocol.
// A table has `move()`, and calls `heard(seat, progress)` whenever a seat is pushed an update.

import { once } from "node:events";
import http from "node:http";
import { io } from "socket.io-client";
import WebSocket from "ws";

const NAMES = ["Ann", "Bo", "Cy", "Di"];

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

export async function splitdice(url, heard, { setUp, onSocket }, made) {
  made ??= await ask(`${url}/api/tables`, { ...setUp, players: NAMES });
  const base = `${url}/api/tables/${made.table}`;
  const seats = [];
  for (const [place, { key }] of made.seats.entries()) {
    const socket = new WebSocket(`${base.replace("http", "ws")}/live`);
    const seat = { key, socket, agent: new http.Agent({ keepAlive: true }) };
    socket.on("open", () => socket.send(JSON.stringify({ key })));
    socket.on("message", (data) => {
      const { view, error } = JSON.parse(data);
      if (error) throw new Error(error.message);
      if (view) heard(place, (seat.view = view).journal.at(-1).number);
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
      else await ask(`${base}/moves`, move, seat);
    },
  };
}

export async function boardgame(url, heard) {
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
