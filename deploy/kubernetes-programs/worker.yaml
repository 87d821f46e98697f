apiVersion: apps/v1
kind: Deployment
metadata:
  name: deme-worker
spec:
  template:
    spec:
      containers:
        - name: worker
          image: deme-programs
          args: [worker, --log-json, --allow-programs]
          env:
            # The root is read-only, and libraries keep caches in the home folder.
            - {name: HOME, value: /tmp}
          # Programs count against these too. There is one for each CPU of the limit.
          resources:
            requests: {memory: 1Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {sizeLimit: 10Gi}
