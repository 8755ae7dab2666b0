/** The types of src/web/turn.rs. */
declare module "built:bindings" {}
