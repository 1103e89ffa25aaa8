# A Keycloak for a trial, in its development mode. Put your own host in place of id.example.org.
apiVersion: v1
kind: Service
metadata:
  name: keycloak
spec:
  selector: {app.kubernetes.io/name: keycloak}
  ports: [{port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: keycloak
spec:
  tls: [{hosts: [id.example.org], secretName: keycloak-tls}]
  rules:
    - host: id.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: keycloak, port: {number: 8080}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: keycloak
spec:
  serviceName: keycloak
  selector:
    matchLabels: {app.kubernetes.io/name: keycloak}
  template:
    metadata:
      labels: {app.kubernetes.io/name: keycloak}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: keycloak
          image: keycloak/keycloak:26.7.3
          args: [start-dev, --hostname=https://id.example.org, --proxy-headers=xforwarded]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          env:
            - {name: KC_BOOTSTRAP_ADMIN_USERNAME, value: admin}
            - name: KC_BOOTSTRAP_ADMIN_PASSWORD
              valueFrom:
                secretKeyRef: {name: trial, key: keycloak-password}
          readinessProbe:
            httpGet: {port: 8080, path: /realms/master}
          resources:
            requests: {cpu: 100m, memory: 768Mi}
            limits: {memory: 1536Mi}
          volumeMounts: [{name: data, mountPath: /opt/keycloak/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
