# shellcheck shell=bash disable=SC2153
# The node: its cgroups, and all that runs inside its namespaces. Part of ./cluster.

# Prints "MOUNT_POINT CONTROLLERS PATH" for each hierarchy; v2 has the controllers "-".
own_cgroups() {
  local controllers path
  while IFS=: read -r _ controllers path; do
    if [[ $controllers ]]; then
      echo "$(findmnt -nfo TARGET -t cgroup -O "$controllers") $controllers $path"
    else
      echo "$(findmnt -nfo TARGET -t cgroup2) - $path"
    fi
  done </proc/self/cgroup | grep '^/'
}

# Moves this shell to new cgroups below the caller's, so the caller's limits still bind the cluster.
enter_new_cgroups() {
  local mount controllers path dir
  own_cgroups >"$STATE/cgroups"
  while read -r mount controllers path; do
    dir=$mount$path/$CGROUP
    mkdir -p "$dir"
    if [[ $controllers == *cpuset* ]]; then
      cat "$dir/../cpuset.cpus" >"$dir/cpuset.cpus"
      cat "$dir/../cpuset.mems" >"$dir/cpuset.mems"
    fi
    echo "$BASHPID" >"$dir/cgroup.procs"
  done <"$STATE/cgroups"
}

remove_cgroups() {
  local mount path
  while read -r mount _ path; do
    [[ ! -d $mount$path/$CGROUP ]] || find "$mount$path/$CGROUP" -depth -type d -delete || return 1
  done <"$STATE/cgroups"
}

# The rest runs inside the namespaces.

# Mounted inside the cgroup namespace, each hierarchy shows only the cluster's subtree.
mount_cgroups() {
  local mount controllers
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while read -r mount controllers _; do
    mkdir -p "$mount"
    case $controllers in
      -) mount -t cgroup2 cgroup2 "$mount" ;;
      name=*) mount -t cgroup -o "none,$controllers" cgroup "$mount" ;;
      *) mount -t cgroup -o "$controllers" cgroup "$mount" ;;
    esac
  done <"$STATE/cgroups"
}

# Only the per-namespace net.* stays writable. What the kubelet insists on setting goes to copies.
protect_kernel_settings() {
  local setting
  mount --bind /proc/sys/net /proc/sys/net
  mount --rbind /proc/sys /proc/sys
  mount -o remount,bind,ro /proc/sys
  for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}; do
    cat "/proc/sys/$setting" >"/run/${setting##*/}"
    mount --bind "/run/${setting##*/}" "/proc/sys/$setting"
  done
}

set_up_mounts() {
  mount --bind "$STATE/resolv.conf" /etc/resolv.conf
  mount -t proc proc /proc
  umount --recursive /sys
  mount -t sysfs sysfs /sys
  mount -o remount,bind,ro /sys
  mount -t tmpfs -o mode=755 tmpfs /run
  mount --bind "$STATE/var-lib" /var/lib
  mount --bind "$STATE/var-log" /var/log
  mount_cgroups
  protect_kernel_settings
  mount --make-rshared / # among the node's own mounts: unshare already cut the tie to the host's
}

set_up_network() {
  ip link set lo up
  ip link add "$BRIDGE" address 02:00:00:00:00:01 up type bridge
  ip address add "$NODE_IP/32" dev lo
  ip route add "$SERVICE_CIDR" dev "$BRIDGE" src "$NODE_IP"
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-ip6tables
}

# daemon COMMAND...: runs it in the background; when any daemon ends, so does the node.
daemon() {
  local name=${1##*/}
  {
    "$@" &>"$STATE/log/$name.log" || true
    say "$name ended: $(tail -n 5 "$STATE/log/$name.log")"
    kill -TERM 1
  } &
}

start_api_server() {
  daemon etcd --data-dir /run/etcd --logger zap
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --bind-address "$NODE_IP" --advertise-address "$NODE_IP" --service-cluster-ip-range "$SERVICE_CIDR" \
    --tls-cert-file "$PKI/apiserver.crt" --tls-private-key-file "$PKI/apiserver.key" \
    --client-ca-file "$PKI/ca.crt" --authorization-mode Node,RBAC \
    --enable-admission-plugins NodeRestriction,PodSecurity --allow-privileged \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-key-file "$PKI/service-accounts.crt" \
    --service-account-signing-key-file "$PKI/service-accounts.key" \
    --kubelet-certificate-authority "$PKI/ca.crt" --kubelet-preferred-address-types InternalIP \
    --kubelet-client-certificate "$PKI/admin.crt" --kubelet-client-key "$PKI/admin.key"
  wait_for 120 "the API server" kubectl get --raw /readyz
}

start_runtime() {
  daemon containerd --config "$STATE/containerd.toml"
  wait_for 60 containerd ctr version
  load_image <"$IMAGES/pause.tar"
  load_image <"$IMAGES/coredns.tar"
}

start_components() {
  daemon kube-controller-manager --kubeconfig "$STATE/controller-manager.kubeconfig" \
    --leader-elect=false --secure-port 0 --use-service-account-credentials \
    --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/service-accounts.key" \
    --flex-volume-plugin-dir /var/lib/kubelet/volume-plugins --kube-api-qps 200 --kube-api-burst 400
  daemon kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
  daemon kubelet --kubeconfig "$STATE/kubelet.kubeconfig" --config "$STATE/kubelet.yaml" --node-ip "$NODE_IP"
  wait_for 60 "the kubelet" kubectl get node "$NODE"
  # --conntrack-max-per-core 0 leaves the machine-wide table size alone.
  daemon kube-proxy --kubeconfig "$KUBECONFIG" --proxy-mode nftables --cluster-cidr "$POD_CIDR" \
    --conntrack-max-per-core 0 --oom-score-adj "$(</proc/self/oom_score_adj)"
}

start_enforcer() {
  daemon "$STATE/network-policy" --server "https://$NODE_IP:6443" --bridge "$BRIDGE" --pod-cidr "$POD_CIDR" \
    --ca "$PKI/ca.crt" --cert "$PKI/admin.crt" --key "$PKI/admin.key" --off-while "$STATE/policies-ignored"
  wait_for 60 "the policy enforcer" nft list table inet network-policy
}

start_dns() {
  dns_manifest | kubectl create -f -
  kubectl wait --namespace kube-system --for condition=Ready --timeout 90s pod/coredns
  wait_for 60 "cluster DNS" env RES_OPTIONS=timeout:1 getent ahostsv4 kubernetes.default.svc.cluster.local
}

load_image() { ctr --namespace k8s.io images import -; }

# PID 1 of the node. When it ends, the kernel ends every other process and drops the namespaces.
run_node() {
  local host_pid
  (($$ == 1)) || die "the node is started by 'cluster up'"
  trap 'exit 1' TERM
  read -r host_pid _ </proc/self/stat # /proc is still the host's
  echo "$host_pid" >"$STATE/pid"
  export KUBECONFIG=$STATE/admin.kubeconfig
  hostname "$NODE"
  set_up_mounts
  set_up_network
  start_runtime
  start_api_server
  start_components
  start_enforcer
  start_dns
  wait_for 60 "the default service account" kubectl get serviceaccount default
  touch "$STATE/ready"
  wait
}
