apiVersion: v1
kind: Service
metadata:
  name: deme-coordinator
spec:
  selector:
    app.kubernetes.io/name: deme
    app.kubernetes.io/component: coordinator
  ports:
    - {name: grpc, port: 7420, targetPort: grpc}
    - {name: https, port: 7421, targetPort: https}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: deme-coordinator
spec:
  serviceName: deme-coordinator
  replicas: 1 # A cluster has exactly one.
  selector:
    matchLabels:
      app.kubernetes.io/name: deme
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: deme
        app.kubernetes.io/component: coordinator
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 7420
        runAsGroup: 7420
        fsGroup: 7420
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: deme
          args: [coordinator, --data=/data/deme, "--listen=:7420", "--http=:7421", --log-json]
          env:
            - {name: DEME_CREDENTIALS, value: /etc/deme/coordinator.credentials}
          ports:
            - {name: grpc, containerPort: 7420}
            - {name: https, containerPort: 7421}
          # The kubelet's gRPC probes speak no TLS. A start checks every page of the store, which
          # takes a while for a large one.
          startupProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: credentials, mountPath: /etc/deme, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        # A long table that is being downloaded is put in order here.
        - name: scratch
          emptyDir: {}
        - name: credentials
          secret:
            secretName: deme-credentials
            defaultMode: 0440
            items:
              - {key: coordinator.credentials, path: coordinator.credentials}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
