# Optional, and applied after the folder above. It needs the cluster's metrics-server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: deme
resources:
  - autoscaler.yaml
