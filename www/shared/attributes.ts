/** The attributes of `<viewfold-demo>`, which are also the iframe form's query parameters. */
export const ATTRIBUTES = ["src", "samples", "model", "theme", "compact"] as const;
