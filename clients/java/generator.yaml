library: webclient
invokerPackage: dev.freshet.client.transport
apiPackage: dev.freshet.client.api
modelPackage: dev.freshet.client.model
additionalProperties:
  useSpringBoot4: true
  useJackson3: true
  useJakartaEe: true
  useJspecify: true
  openApiNullable: false
  hideGenerationTimestamp: true
  useSingleRequestParameter: static
  # A list that was never set is left out of the request, and not sent as empty.
  containerDefaultToNull: true
  # A later server may know more error codes.
  enumUnknownDefaultCase: true
