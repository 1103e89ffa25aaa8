{{- $server := list . "server" }}
{{- $installation := include "countersign.installation" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
---
# The server binds this role to itself in each namespace that it makes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $installation }}-runs
  labels:
    {{- include "countersign.labels" $server | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [create, get, update, delete]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create, get, list, update, delete]}
  - {apiGroups: [""], resources: [resourcequotas], verbs: [create, get, update]}
---
# RBAC cannot say where. admission-policy.yaml does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $installation }}-namespaces
  labels:
    {{- include "countersign.labels" $server | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [create, get, list]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [bind], resourceNames: [{{ $installation }}-runs]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $installation }}-namespaces
  labels:
    {{- include "countersign.labels" $server | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $installation }}-namespaces}
subjects:
  - {kind: ServiceAccount, name: {{ .Release.Name }}-server, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
rules:
  # The ledgers' checkpoints.
  - {apiGroups: [""], resources: [configmaps], verbs: [create, get, list, watch, update]}
  {{- with include "countersign.runPullSecrets" . | fromJsonArray }}
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: {{ toJson . }}}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "countersign.metadata" $server | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }}-server}
subjects:
  - {kind: ServiceAccount, name: {{ .Release.Name }}-server, namespace: {{ quote .Release.Namespace }}}
