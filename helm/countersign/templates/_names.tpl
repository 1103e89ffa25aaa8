{{- define "countersign.installation" -}}
{{- $name := .Values.installation | default .Release.Name -}}
{{- if not (regexMatch "^[a-z0-9]([a-z0-9-]{0,26}[a-z0-9])?$" $name) -}}
{{- fail "The release's name cannot name the installation. Set installation to up to 28 small letters, digits and dashes." -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{/* Takes the root and a component. */}}
{{- define "countersign.selector" -}}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
countersign/component: {{ last . }}
{{- end -}}

{{/* Takes the root and a component. */}}
{{- define "countersign.labels" -}}
{{- $ := first . -}}
{{ include "countersign.selector" . }}
app.kubernetes.io/name: countersign
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end -}}

{{/* Takes the root and a component, after which the object is named. */}}
{{- define "countersign.metadata" -}}
{{- $ := first . -}}
name: {{ $.Release.Name }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "countersign.labels" . | nindent 2 }}
{{- end -}}

{{/* Takes the root, an image's short name, and the whole name that may take its place. */}}
{{- define "countersign.image" -}}
{{- $ := first . -}}
{{- last . | default (printf "%s/countersign/%s:%s" $.Values.image.registry (index . 1) ($.Values.image.tag | default $.Chart.AppVersion)) -}}
{{- end -}}

{{/* Empty, or such as /countersign. */}}
{{- define "countersign.subPath" -}}
{{- (urlParse .Values.publicUrl).path | trimSuffix "/" -}}
{{- end -}}

{{/* The Secrets with which runs pull their images, as a JSON list. */}}
{{- define "countersign.runPullSecrets" -}}
{{- concat .Values.image.pullSecrets .Values.runs.pullSecrets | uniq | toJson -}}
{{- end -}}
