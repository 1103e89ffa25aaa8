{{- $installation := include "countersign.installation" . }}
# Without this, the server could bind its role in any namespace, and read the Secrets there.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $installation }}-server
  labels:
    {{- include "countersign.labels" (list . "server") | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: ["*"], resources: [namespaces, configmaps], operations: [CREATE, UPDATE]}
      - {apiGroups: [rbac.authorization.k8s.io], apiVersions: ["*"], resources: [rolebindings], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: by-the-server
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ .Release.Name }}-server'
  variables:
    - name: resource
      expression: request.resource.resource
    - name: place
      expression: "variables.resource == 'namespaces' ? dyn(object.metadata) : dyn(namespaceObject.metadata)"
    - name: labels
      expression: "has(variables.place.labels) ? variables.place.labels : {}"
  validations:
    - expression: >-
        variables.resource == 'configmaps' || (
          variables.place.name.matches('^{{ $installation }}-[0-9a-f]{32}$')
          && variables.labels[?'countersign/installation'].orValue('') == '{{ $installation }}'
          && variables.labels[?'pod-security.kubernetes.io/enforce'].orValue('') == 'restricted'
          && variables.labels[?'pod-security.kubernetes.io/enforce-version'].orValue('latest') == 'latest')
      message: Countersign keeps to restricted namespaces that are named and labelled after its installation.
      reason: Forbidden
    - expression: >-
        variables.resource != 'rolebindings' || (
          object.roleRef.kind == 'ClusterRole' && object.roleRef.name == '{{ $installation }}-runs'
          && has(object.subjects) && object.subjects.all(subject,
            subject.kind == 'ServiceAccount'
            && subject.name == '{{ .Release.Name }}-server'
            && subject.?namespace.orValue('') == '{{ .Release.Namespace }}'))
      message: Countersign binds only its role for runs, and only to itself.
      reason: Forbidden
    - expression: variables.resource != 'configmaps' || object.metadata.name.startsWith('{{ $installation }}-checkpoint-')
      message: Countersign writes no ConfigMap but its checkpoints.
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $installation }}-server
  labels:
    {{- include "countersign.labels" (list . "server") | nindent 4 }}
spec:
  policyName: {{ $installation }}-server
  validationActions: [Deny]
