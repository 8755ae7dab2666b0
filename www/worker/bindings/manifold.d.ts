/** The types of src/web/manifold.rs. */
declare module "built:bindings" {}
