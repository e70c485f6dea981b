// The service worker that notifications are shown through. It caches and intercepts nothing.

/** @type {any} The DOM's types leave out those of a service worker. */
const worker = self;

/** @param {string} url */
async function bringUp(url) {
  /** @type {{url: string, focus: () => unknown}[]} */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.find((tab) => tab.url === url)?.focus() ?? worker.clients.openWindow(url);
}

worker.addEventListener(
  "notificationclick",
  /** @param {{notification: Notification, waitUntil: (work: unknown) => void}} event */
  (event) => {
    event.notification.close();
    event.waitUntil(bringUp(event.notification.data));
  },
);
