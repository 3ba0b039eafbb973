SwaggerUIBundle({
  dom_id: "#docs",
  url: "v1/openapi.json",
  deepLinking: true,
  displayOperationId: true,
  // Otherwise the document's address is sent to an outside validator.
  validatorUrl: null,
});
