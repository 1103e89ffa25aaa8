# shellcheck shell=bash disable=SC2153
# Writes the cluster's credentials and settings. Part of ./cluster.

# issue NAME SUBJECT [ALT_NAMES]: RSA, because some Java clients need an extra library for EC keys.
issue() {
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj "$2" -CA "$PKI/ca.crt" -CAkey "$PKI/ca.key" \
    -addext basicConstraints=CA:FALSE ${3:+-addext "subjectAltName=$3"} \
    -keyout "$PKI/$1.key" -out "$PKI/$1.crt" 2>>"$STATE/log/openssl.log"
}

# issue_kubeconfig NAME SUBJECT [ALT_NAMES]
issue_kubeconfig() {
  issue "$@"
  cat >"$STATE/$1.kubeconfig" <<YAML
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: $1}}]
clusters: [{name: test, cluster: {server: "https://$NODE_IP:6443", certificate-authority: "$PKI/ca.crt"}}]
users: [{name: $1, user: {client-certificate: "$PKI/$1.crt", client-key: "$PKI/$1.key"}}]
YAML
  chmod 600 "$STATE/$1.kubeconfig"
}

write_credentials() {
  local api=DNS:kubernetes
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=test-cluster \
    -addext keyUsage=critical,keyCertSign -keyout "$PKI/ca.key" -out "$PKI/ca.crt" 2>>"$STATE/log/openssl.log"
  issue service-accounts /CN=service-accounts
  issue apiserver /CN=kube-apiserver \
    "IP:$NODE_IP,IP:$API_SERVICE_IP,$api,$api.default,$api.default.svc,$api.default.svc.cluster.local"
  issue_kubeconfig admin /O=system:masters/CN=admin
  issue_kubeconfig kubelet "/O=system:nodes/CN=system:node:$NODE" "IP:$NODE_IP"
  issue_kubeconfig controller-manager /CN=system:kube-controller-manager
}

write_containerd_config() {
  cat >"$STATE/containerd.toml" <<TOML
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true # lowering a score takes CAP_SYS_RESOURCE
  enable_unprivileged_ports = true # as containerd 2 does
  disable_apparmor = true
  cni = { bin_dir = "$PROGRAMS/lib/cni", conf_dir = "$STATE/cni" }
TOML
  cat >"$STATE/cni/pods.conflist" <<JSON
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "$BRIDGE", "isDefaultGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$POD_CIDR"}}]}
JSON
}

write_kubelet_config() {
  cat >"$STATE/kubelet.yaml" <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $NODE_IP
healthzPort: 0
tlsCertFile: $PKI/kubelet.crt
tlsPrivateKeyFile: $PKI/kubelet.key
authentication: {x509: {clientCAFile: "$PKI/ca.crt"}}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
volumePluginDir: /var/lib/kubelet/volume-plugins
clusterDomain: cluster.local
clusterDNS: [$DNS_IP]
oomScoreAdj: $(</proc/self/oom_score_adj)
failSwapOn: false
makeIPTablesUtilChains: false
imageGCHighThresholdPercent: 100 # an imported image cannot be pulled again
evictionHard: {memory.available: 100Mi}
YAML
}

write_state() {
  mkdir -p "$PKI" "$STATE"/{cni,log,var-lib,var-log}
  echo "nameserver $DNS_IP" >"$STATE/resolv.conf"
  write_credentials
  write_containerd_config
  write_kubelet_config
}

# CoreDNS under its usual namespace and label, so that the usual "allow DNS" policy matches it.
dns_manifest() {
  cat <<YAML
apiVersion: v1
kind: ServiceAccount
metadata: {name: coredns, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: coredns}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coredns}
subjects: [{kind: ServiceAccount, name: coredns, namespace: kube-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: coredns}
rules:
  - apiGroups: ["", discovery.k8s.io]
    resources: [endpoints, endpointslices, namespaces, pods, services]
    verbs: [list, watch]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    cluster.local {
      ready
      kubernetes
    }
    . {
      template IN A test {
        answer "{{ .Name }} 5 IN A $NODE_IP"
      }
      template ANY ANY test
      template ANY ANY . {
        rcode NXDOMAIN
      }
    }
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec:
  clusterIP: $DNS_IP
  selector: {k8s-app: kube-dns}
  ports: [{name: dns, port: 53, protocol: UDP}, {name: dns-tcp, port: 53, protocol: TCP}]
---
apiVersion: v1
kind: Pod
metadata: {name: coredns, namespace: kube-system, labels: {k8s-app: kube-dns}}
spec:
  serviceAccountName: coredns
  volumes: [{name: config, configMap: {name: coredns}}]
  containers:
    - name: coredns
      image: localhost/coredns:1
      args: [-conf, /config/Corefile]
      volumeMounts: [{name: config, mountPath: /config}]
      readinessProbe: {httpGet: {path: /ready, port: 8181}, periodSeconds: 1}
YAML
}
