# With the PostgreSQL and the Keycloak of helm/trial.
publicUrl: https://bots.example.org
image:
  registry: registry.example.org
database:
  url: jdbc:postgresql://postgresql:5432/countersign
signIn:
  oidc:
    issuer: https://id.example.org/realms/countersign
ingress:
  enabled: true
