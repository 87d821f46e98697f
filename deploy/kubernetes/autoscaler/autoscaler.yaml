# A worker with work uses all of its CPU and one without uses none, so the pool grows for as long
# as new workers find work, and shrinks when the jobs are done.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: deme-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: deme-worker}
  minReplicas: 1
  maxReplicas: 64
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 120
