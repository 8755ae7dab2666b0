import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";
import { dist } from "./run.mjs";

/** A request handler for the files in `folder`, as they are at the time of each request. */
export function files(folder = dist) {
  return sirv(folder, { dev: true, etag: true });
}

/** Serves to this machine alone. Port 0 is any free one. Resolves to `{ url, close }`. */
export async function serve(handler = files(), port = 0) {
  const server = createServer(handler).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
