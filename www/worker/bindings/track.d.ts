/** The types of src/web/track.rs. */
declare module "built:bindings" {}
