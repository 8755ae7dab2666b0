// `npm start`: builds the site and serves it, on PORT or else on 8080 or any free port.

import "./build.mjs";

const { files, serve } = await import("./lib/serve.mjs");
const { PORT } = process.env;
const { url } = await serve(files(), Number(PORT ?? 8080)).catch((error) => {
  if (PORT || error.code !== "EADDRINUSE") throw error;
  return serve();
});
console.log(`Viewfold is at ${url}`);
