# The coordinator takes connections from its workers, and from namespaces labelled
# deme/client=true, such as those of an ingress controller or of Prometheus. It makes none.
# `kubectl port-forward` and the kubelet's probes are not subject to policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deme-coordinator
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: deme
      app.kubernetes.io/component: coordinator
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: deme
              app.kubernetes.io/component: worker
      ports:
        - port: 7420
    - from:
        - namespaceSelector:
            matchLabels:
              deme/client: "true"
      ports:
        - port: 7420
        - port: 7421
---
# Workers take no connections, and reach only the coordinator and DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deme-worker
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: deme
      app.kubernetes.io/component: worker
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: deme
              app.kubernetes.io/component: coordinator
      ports:
        - port: 7420
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
