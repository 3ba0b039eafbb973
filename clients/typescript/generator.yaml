additionalProperties:
  importFileExtension: .js
  # Rows have no fixed shape, and the other fields need no conversion.
  withoutRuntimeChecks: true
