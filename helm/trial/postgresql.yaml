# A PostgreSQL for a trial: one pod, no TLS, no backups. docs/kubernetes.md has the steps.
apiVersion: v1
kind: Service
metadata:
  name: postgresql
spec:
  selector: {app.kubernetes.io/name: postgresql}
  ports: [{port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgresql
spec:
  serviceName: postgresql
  selector:
    matchLabels: {app.kubernetes.io/name: postgresql}
  template:
    metadata:
      labels: {app.kubernetes.io/name: postgresql}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgresql
          image: postgres:18
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          env:
            - {name: PGDATA, value: /var/lib/postgresql/trial}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: trial, key: postgresql-password}
          # Over TCP, on which the image's first start does not yet listen.
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1]}
            periodSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
