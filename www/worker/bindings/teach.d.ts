/** The types of src/web/teach.rs. */
declare module "built:bindings" {}
