secrets:
  existing: freshet-secrets
