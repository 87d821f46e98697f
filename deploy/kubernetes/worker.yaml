apiVersion: apps/v1
kind: Deployment
metadata:
  name: deme-worker
spec:
  # There is no `replicas`, so that applying this again keeps the size that was set since.
  selector:
    matchLabels:
      app.kubernetes.io/name: deme
      app.kubernetes.io/component: worker
  # A worker that the coordinator refuses exits within this time, which halts a rollout.
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: deme
        app.kubernetes.io/component: worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # On SIGTERM a worker hands its work back and exits.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 7420
        runAsGroup: 7420
        fsGroup: 7420
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: deme
          args: [worker, --log-json]
          env:
            - {name: DEME_COORDINATOR, value: "deme-coordinator:7420"}
            - {name: DEME_CREDENTIALS, value: /etc/deme/worker.credentials}
          # A worker opens no port. It is ready while it has a connection to port 7420 (0x1CFC) in
          # the state "established" (01).
          readinessProbe:
            exec:
              command: [grep, -qs, ":1CFC 01 ", /proc/net/tcp, /proc/net/tcp6]
            timeoutSeconds: 5
          # It runs one thread for each CPU of the limit.
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: credentials, mountPath: /etc/deme, readOnly: true}
      volumes:
        - name: credentials
          secret:
            secretName: deme-credentials
            defaultMode: 0440
            items:
              - {key: worker.credentials, path: worker.credentials}
