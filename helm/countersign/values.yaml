# The chart makes no Secret. Each `secret` below names one that exists in the release's namespace.

# Starts the names of the namespaces for runs, and of what is cluster-wide. Default: the release's
# name. Never change it: the ledgers' checkpoints are found by it.
installation: ""

# The address that people type. Without one, use `kubectl port-forward` to port 8080.
publicUrl: ""

# What the names of Services end in.
clusterDomain: cluster.local

image:
  # The images are REGISTRY/countersign/{server,gateway,sidecar,bot}:TAG.
  registry: localhost
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. The server copies them into each namespace for runs.
  pullSecrets: []

database:
  # Required, such as jdbc:postgresql://db.example.org:5432/countersign?sslmode=verify-full
  url: ""
  # Only the migration job gets this password.
  owner: {user: countersign_owner, secret: countersign-database, key: owner-password}
  server: {user: countersign_server, secret: countersign-database, key: server-password}
  gateway: {user: countersign_gateway, secret: countersign-database, key: gateway-password}

# As `countersign cluster keys` prints them. The gateway gets the first alone.
keys:
  providerSecret: countersign-provider-keys
  secret: countersign-keys

# The keys of server.conf. What is empty has the default that docs/sign-in.md gives.
signIn:
  invitations: true
  requestsPerMinute: 12000
  oidc:
    # Turns the provider on, and needs publicUrl.
    issuer: ""
    clientSecret: {secret: countersign-oidc, key: client-secret}
    clientId: ""
    cliClientId: ""
    audience: ""
    scopes: ""
    groupsClaim: ""
    groupPrefix: ""
    # Such as {group: /it/operations, seat: operator}.
    groups: []

# The keys of network.conf, for the server and the gateway.
upstream:
  # Such as http://proxy.corp.example:3128
  proxy: ""
  proxyUser: ""
  proxyPassword: {secret: countersign-proxy, key: password}
  noProxy: []
  # PEM certificates in a ConfigMap. The migration has them too, so database.url may say
  # sslrootcert=/etc/countersign/ca/ca.pem
  caBundle: {configMap: "", key: ca.crt}

server:
  # A whole name, such as one with a digest, in place of the one that `image` gives.
  image: ""
  replicas: 2
  javaOptions: -Xmx768m
  resources:
    requests: {cpu: 100m, memory: 768Mi}
    limits: {memory: 1536Mi}
  # For clones, snapshots and the files of runs in progress.
  homeSize: 20Gi
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

gateway:
  image: ""
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}

# Without a claim, the chart makes no backups, and none before a migration.
backups:
  # A PersistentVolumeClaim that all servers and the migration job can write to at once.
  claim: ""
  # Public keys from age-keygen. Any one of their secret keys opens a backup; keep those outside the cluster.
  recipients: []
  # A cron expression in UTC. Empty: only by hand, and before a migration.
  schedule: "0 2 * * *"
  keep: 7

# Runs the gateway's image.
migration:
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}

# For the chart's own pods, and not for runs.
pods:
  # Without one, the cluster or the image chooses.
  user: null
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# The keys of runner.conf.
runs:
  image: ""
  sidecarImage: ""
  # Repositories from which teams may name a bot image, such as registry.example.org/bots
  teamImages: []
  # The most runs at once, over all replicas, and of those for one team (default: all). A merge's gate is not counted.
  parallel: 8
  parallelPerTeam: null
  # The most processors for one run.
  cpus: 2
  # What a bot's container asks of a node.
  requests: {cpu: 100m, memory: 256Mi}
  # organisation or team
  namespacePer: organisation
  # For each of those namespaces.
  quota: {pods: 32, requests.cpu: 16, requests.memory: 32Gi}
  warmPods: 0
  runtimeClass: ""
  user: null
  nodeSelector: {}
  # The keys of taints.
  tolerations: []
  # Beside image.pullSecrets.
  pullSecrets: []
  # Containers that the cluster may add to a run's pod.
  toleratedContainers: []

# The keys of monitoring.conf, and what Prometheus and Grafana need. See docs/observability.md.
monitoring:
  # text or json
  logFormat: text
  metrics:
    # On port 9464 of each server and gateway, for a bearer token of at least 16 characters.
    enabled: false
    token: {secret: countersign-metrics, key: token}
    # Which pods may reach that port. Namespaces for runs and the gateway never match.
    namespaceLabels: {}
    podLabels: {}
  # These two need the Prometheus Operator.
  podMonitor: false
  alerts: false
  # A ConfigMap for the sidecar of Grafana's chart.
  dashboard: false
  # For those three objects, such as the label by which your Prometheus selects them.
  labels: {}
  # An `authorization` is the whole value of that header. Without a `secret`, none is sent.
  traces:
    # OTLP over HTTP, such as http://collector.monitoring:4318
    url: ""
    authorization: {secret: "", key: authorization}
  siem:
    # https://HOST/PATH, or tls://HOST:PORT for syslog
    url: ""
    authorization: {secret: "", key: authorization}

# A console session lives in one replica. These annotations keep a browser there with Traefik, and
# those of the Ingress with ingress-nginx. Another controller needs its own.
service:
  annotations:
    traefik.ingress.kubernetes.io/service.sticky.cookie: "true"
    traefik.ingress.kubernetes.io/service.sticky.cookie.name: countersign-replica
    traefik.ingress.kubernetes.io/service.sticky.cookie.httponly: "true"
    traefik.ingress.kubernetes.io/service.sticky.cookie.secure: "true"

# Its host and path are those of publicUrl, which must be https.
ingress:
  enabled: false
  className: ""
  tlsSecret: countersign-tls
  annotations:
    nginx.ingress.kubernetes.io/affinity: cookie
    nginx.ingress.kubernetes.io/affinity-mode: persistent
    nginx.ingress.kubernetes.io/session-cookie-name: countersign-replica
    nginx.ingress.kubernetes.io/proxy-body-size: 13m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"

networkPolicy:
  # Who may reach the console and the API. Namespaces for runs and the gateway never match the labels.
  console:
    namespaceLabels: {}
    podLabels: {}
    # For a load balancer outside the pods' network. Do not include that network.
    cidrs: []
  # The peers of a policy that may be asked on port 53. None means all, as a node may have its own cache.
  dns: []
  # Egress rules, beside DNS and each other. The default allows all. If you narrow the server's, leave it
  # the threat feeds or their mirrors, unless you import bundles (docs/threats.md).
  serverEgress: [{}]
  gatewayEgress: [{}]
