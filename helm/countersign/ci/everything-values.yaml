installation: bots
publicUrl: https://tools.example.org/countersign
clusterDomain: cluster.example
image:
  registry: registry.example.org:5000/mirror
  tag: 0.1.0-2
  pullSecrets: [mirror]
database:
  url: jdbc:postgresql://db.example.org/bots?sslmode=verify-full&sslrootcert=/etc/countersign/ca/ca.pem
  owner: {user: bots_owner, secret: bots-owner, key: password}
  server: {user: bots_server, secret: bots-server, key: password}
  gateway: {user: bots_gateway, secret: bots-gateway, key: password}
signIn:
  invitations: false
  requestsPerMinute: 2000000
  oidc:
    issuer: https://id.example.org/realms/staff
    clientId: bots
    cliClientId: bots-cli
    audience: bots-api
    scopes: openid profile groups
    groupsClaim: roles
    groupPrefix: none
    groups:
      - {group: /IT/Platform team, seat: operator}
upstream:
  proxy: http://proxy.corp.example:3128
  proxyUser: CORP\bots
  noProxy: [.corp.example, 10.0.0.0/8]
  caBundle: {configMap: corp-ca}
server:
  replicas: 3
  extraEnv: [{name: TZ, value: UTC}]
  extraVolumes: [{name: key-sources, secret: {secretName: ledger-keys}}]
  extraVolumeMounts: [{name: key-sources, mountPath: /home/countersign/key-sources}]
gateway:
  image: registry.example.org/own/gateway:7
pods:
  user: 1000680000
  annotations: {example.org/owner: platform}
  labels: {example.org/tier: tools}
  nodeSelector: {example.org/pool: tools}
  tolerations: [{key: example.org/tools, operator: Exists}]
runs:
  image: registry.example.org/bots/default:3
  teamImages: [registry.example.org/bots]
  parallel: 40
  parallelPerTeam: 10
  cpus: 1.5
  requests: {cpu: 0.5, memory: 1Gi}
  namespacePer: team
  quota: {pods: 12, requests.cpu: null}
  warmPods: 2
  runtimeClass: gvisor
  user: 1000690000
  nodeSelector: {example.org/pool: bots}
  tolerations: [example.org/bots]
  pullSecrets: [bots, mirror]
  toleratedContainers: [log-agent]
ingress:
  enabled: true
  className: nginx
networkPolicy:
  console:
    namespaceLabels: {kubernetes.io/metadata.name: ingress}
    podLabels: {app.kubernetes.io/name: controller}
    cidrs: [192.0.2.0/24]
  serverEgress:
    - to: [{ipBlock: {cidr: 198.51.100.0/24}}]
  gatewayEgress:
    - to: [{ipBlock: {cidr: 198.51.100.0/24}}]
      ports: [{port: 3128}, {port: 5432}]
monitoring:
  logFormat: json
  metrics:
    enabled: true
    namespaceLabels: {kubernetes.io/metadata.name: monitoring}
    podLabels: {app.kubernetes.io/name: prometheus}
  podMonitor: true
  alerts: true
  dashboard: true
  labels: {release: prometheus}
  traces:
    url: https://collector.example.org:4318
    authorization: {secret: bots-collector}
  siem:
    url: https://siem.example.org/ingest
    authorization: {secret: bots-siem}
