// The baseline: the least Split Decision that boardgame.io can serve. node baseline.js [FOLDER]
// With a folder it uses its file store, and without one it keeps matches in memory.

import { FlatFile, Server } from "boardgame.io/dist/cjs/server.js";

const game = {
  name: "split",
  setup: ({ ctx }) => ({
    dice: null,
    tracks: Array.from({ length: ctx.numPlayers }, () => ({ red: 0, blue: 0 })),
  }),
  moves: {
    roll({ G, random }) {
      G.dice = ["blue", "blue", "red", "red"].map((colour) => ({ colour, face: random.D6() }));
    },
    keep({ G, playerID, events }, first, second) {
      for (const place of [first, second]) G.tracks[playerID][G.dice[place].colour] += 1;
      G.dice = null;
      events.endTurn();
    },
  },
};

const dir = process.argv[2];
const server = Server({ games: [game], origins: [], db: dir && new FlatFile({ dir }) });
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
const { address, port } = appServer.address();
console.log(`http://${address}:${port}`);
