// Modules that pkg-scripts/lib/generated.mjs supplies while bundling.

declare module "built:default" {
  const build: import("./library/engine.js").Build;
  export default build;
}

declare module "built:lite" {
  const build: import("./library/engine.js").Build;
  export default build;
}

declare module "built:tools" {
  const build: import("./library/engine.js").Build;
  export default build;
}

declare module "built:samples" {
  const samples: () => import("./element/samples.js").SampleList;
  export default samples;
}

declare module "*.css" {
  const text: string;
  export default text;
}
