# A coordinator and its workers. The image and the Secret come first: see docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: deme
resources:
  - namespace.yaml
  - coordinator.yaml
  - worker.yaml
  - network-policy.yaml
images:
  - name: deme
    newName: localhost/deme # Put your registry here.
    newTag: 0.3.0
