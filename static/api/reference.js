const node = document.querySelector("#reference");
SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  validatorUrl: null, // it would be sent the schema's address
  defaultModelsExpandDepth: -1, // each endpoint shows its own
  plugins: [() => ({ components: { DeepLink: ({ text }) => text } })], // a link inside a button confuses screen readers
});

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();
