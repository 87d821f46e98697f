# shellcheck shell=bash
# Starts a Kubernetes of one node from plain processes, inside an enclosed machine.

node_address=10.200.0.1
service_range=10.201.0.0/24
pod_range=10.202.0.0/24
state=/var/lib/node
export PATH=/opt/kubernetes:$PATH KUBECONFIG=$state/kubeconfig

daemon() { "$@" &>"/var/log/$1.log" & }

prepare_node() {
  mkdir -p $state /etc/cni/net.d /etc/containerd
  # The kubelet insists on these values. It gets stand-ins, since the real ones are the host's.
  local setting
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    echo "${setting#*=}" >"$state/${setting//\//.}"
    mount --bind "$state/${setting//\//.}" "/proc/sys/${setting%=*}"
  done
  ln -s null /dev/kmsg
  ip link add node0 type bridge
  ip address add $node_address/24 dev node0
  ip link set node0 up
  ip route add $service_range dev node0
}

# One self-signed certificate is the authority, every server and the administrator.
make_identity() {
  quietly openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
    -subj /O=system:masters/CN=admin -addext "subjectAltName=IP:$node_address" \
    -keyout $state/key -out $state/crt
  cat >"$KUBECONFIG" <<END
apiVersion: v1
kind: Config
current-context: node
clusters:
  - name: node
    cluster: {server: "https://$node_address:6443", certificate-authority: $state/crt}
users: [{name: node, user: {client-certificate: $state/crt, client-key: $state/key}}]
contexts: [{name: node, context: {cluster: node, user: node}}]
END
}

start_control_plane() {
  daemon etcd --data-dir $state/etcd
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $node_address \
    --service-cluster-ip-range $service_range --authorization-mode RBAC \
    --tls-cert-file $state/crt --tls-private-key-file $state/key --client-ca-file $state/crt \
    --kubelet-client-certificate $state/crt --kubelet-client-key $state/key \
    --kubelet-preferred-address-types InternalIP --service-account-issuer https://node \
    --service-account-key-file $state/crt --service-account-signing-key-file $state/key
  await "the API server" kubectl get --raw /readyz
  local flags=(--kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0)
  daemon kube-controller-manager "${flags[@]}" --root-ca-file $state/crt
  daemon kube-scheduler "${flags[@]}"
}

start_runtime() {
  cat >/etc/containerd/config.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:latest"
  restrict_oom_score_adj = true
  disable_apparmor = true
  cni.bin_dir = "/usr/lib/cni"
END
  cat >/etc/cni/net.d/pods.conflist <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods0",
  "isDefaultGateway": true, "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "$pod_range"}}]}
END
  daemon containerd
  await containerd ctr version
  local image
  for image in /images/*.tar; do quietly ctr --namespace k8s.io images import "$image"; done
}

start_node_agents() {
  cat >$state/kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: $state/crt}}
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: $(</proc/self/oom_score_adj)
maxOpenFiles: $(ulimit -n)
resolvConf: ""
clusterDNS: [$node_address]
clusterDomain: cluster.local
evictionHard: {memory.available: 10Mi, nodefs.available: 100Mi, imagefs.available: 100Mi}
imageGCHighThresholdPercent: 100
END
  cat >$state/Corefile <<END
cluster.local {
  bind $node_address
  kubernetes {
    kubeconfig $KUBECONFIG
  }
}
END
  daemon kubelet --config $state/kubelet.yaml --kubeconfig "$KUBECONFIG" --node-ip $node_address
  daemon kube-proxy --kubeconfig "$KUBECONFIG" --cluster-cidr $pod_range --masquerade-all \
    --conntrack-max-per-core 0 --oom-score-adj "$(</proc/self/oom_score_adj)"
  daemon coredns -conf $state/Corefile
  await "the node" kubectl wait --for condition=Ready node/node --timeout 10s
}

# What a real cluster's storage class would provide.
add_volume() {
  mkdir $state/volume
  quietly kubectl apply -f - <<END
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  local: {path: $state/volume}
  nodeAffinity:
    required:
      nodeSelectorTerms: [matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node]}]]
END
}

start_kubernetes() {
  prepare_node
  make_identity
  start_runtime
  start_control_plane
  start_node_agents
  add_volume
}
