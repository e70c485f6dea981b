// The socket that updates arrive on. It finds out when it is dead and comes back by itself.

const PING_EVERY = 15_000;
const PONG_WITHIN = 6_000;
const LONGEST_WAIT = 4_000;

/** `receive` gets each message, and `lost` hears of each failure. Returns `{send, close}`. */
export function connect(path, key, { receive, lost }) {
  let socket, timer;
  let failures = 0;
  const listening = new AbortController();
  const after = (delay, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  };

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api${path}`);
    after(2 * PONG_WITHIN, fail);
    socket.onopen = () => send({ key });
    socket.onclose = fail;
    socket.onmessage = ({ data }) => {
      failures = 0;
      after(PING_EVERY, check);
      receive(JSON.parse(data));
    };
  }

  function hangUp() {
    clearTimeout(timer);
    if (socket) socket.onclose = socket.onmessage = socket.onopen = null;
    socket?.close();
    socket = null;
  }

  function fail() {
    hangUp();
    after(Math.min(250 * 2 ** failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2), open);
    lost();
  }

  // A phone that slept may hold a socket that only looks open.
  function check() {
    if (!socket) return open();
    send({ type: "ping" });
    after(PONG_WITHIN, fail);
  }

  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  const on = (name, act) => addEventListener(name, act, { signal: listening.signal });
  on("online", check);
  on("offline", fail);
  on("visibilitychange", () => document.hidden || check());
  open();
  return {
    send,
    close() {
      listening.abort();
      hangUp();
    },
  };
}
