# In place of ../kubernetes: the same cluster, whose workers also run jobs' own programs.
# Their image comes first: see docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases:
  - ../kubernetes
patchesStrategicMerge:
  - worker.yaml
images:
  - name: deme-programs
    newName: localhost/deme-programs # Put your registry here.
    newTag: 0.3.0
