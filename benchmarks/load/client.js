// Load one server on loopback. node client.js PLAN, where the plan is JSON from run.py.
// It prints a line when timing begins, and then the results as JSON. A crowd plays until
// standard input ends. With several ports, a table's seats are spread over them.

import { setTimeout as sleep } from "node:timers/promises";
import * as servers from "./seats.js";

const PATIENCE_MS = 20_000;
const WARM_UP_MS = 2_000;
const SEATS = 4;
const plan = JSON.parse(process.argv[2]);
const urls = plan.ports.map((port) => `http://127.0.0.1:${port}`);
const tally = { sent: 0, delivered: 0 };

/** A table, as a function that makes one move and gives the time until all four seats have it. */
async function seated() {
  const progress = [];
  let check = () => {};
  const heard = (seat, reached) => {
    progress[seat] = reached;
    check();
  };
  const table = await servers[plan.server](urls, heard, plan);
  return async () => {
    const before = [...progress];
    const start = performance.now();
    let timer;
    const arrival = new Promise((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MS, null);
      check = () => progress.every((at, n) => at > before[n]) && resolve(performance.now() - start);
    });
    tally.sent += 1;
    const [took] = await Promise.all([arrival, table.move()]);
    clearTimeout(timer);
    if (took !== null) tally.delivered += 1;
    return took;
  };
}

/** Every table moves once a second, each at its own moment, drawn from one fixed sequence. */
async function crowd() {
  const tables = [];
  while (tables.length < plan.tables) {
    const some = Math.min(20, plan.tables - tables.length);
    tables.push(...(await Promise.all(Array.from({ length: some }, seated))));
  }
  // As on a server that has been up a while, snapshots fall due evenly from the start.
  for (const [place, move] of tables.entries()) {
    const second = Math.floor((place * plan.snapshotEvery) / plan.tables);
    const ahead = plan.snapshotEvery - SEATS - WARM_UP_MS / 1000 - second - 1;
    for (let made = 0; second < plan.snapshotsFor && made < ahead; made++) await move();
  }
  const timed = performance.now() + WARM_UP_MS;
  let end = Infinity;
  process.stdin.on("end", () => (end = performance.now())).resume();
  setTimeout(() => console.log("timing"), WARM_UP_MS);
  const times = [];
  let seed = 1;
  const play = async (move) => {
    seed = (seed * 48271) % 2147483647;
    for (let due = timed - WARM_UP_MS + (seed % 1000); due < end; due += 1000) {
      await sleep(Math.max(0, due - performance.now()));
      const took = performance.now() < end + PATIENCE_MS ? await move() : null;
      if (took === null) return;
      if (due >= timed) times.push([(performance.timeOrigin + due) / 1000, took]);
    }
  };
  await Promise.all(tables.map(play));
  return times;
}

const times = await crowd();
process.stdout.write(`${JSON.stringify({ ...tally, times })}\n`, () => process.exit());
