{{/* The services, each with its port and those that call it. */}}
{{- define "freshet.roles" -}}
gateway: {port: 7480, callers: []}
query: {port: 7481, callers: [gateway]}
catalog: {port: 7482, callers: [gateway, query]}
ingest: {port: 7483, callers: [catalog, query]}
transform: {port: 7484, callers: [catalog, query]}
{{- end }}

{{/* It leaves room for a suffix within the 63 characters of a Service's name. */}}
{{- define "freshet.name" -}}
{{- $named := ternary .Release.Name (printf "%s-freshet" .Release.Name) (contains "freshet" .Release.Name) }}
{{- .Values.fullnameOverride | default $named | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "freshet.selector" -}}
app.kubernetes.io/name: freshet
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "freshet.labels" -}}
{{ include "freshet.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{/* These two take a list of the root and a role. */}}
{{- define "freshet.roleSelector" -}}
{{ include "freshet.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "freshet.roleMetadata" -}}
name: {{ include "freshet.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "freshet.labels" (first .) | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "freshet.secretName" -}}
{{ .Values.secrets.existing | default (include "freshet.name" .) }}
{{- end }}

{{/* Blobs that are moved back into the store have no URL, but need the keys once more. */}}
{{- define "freshet.hasS3Keys" -}}
{{ if and .Values.s3.keys (or .Values.s3.url (get .Values.settings "move-blobs")) }}true{{ end }}
{{- end }}

{{- define "freshet.scheme" -}}
{{ if .Values.tls.secretName }}https{{ else }}http{{ end }}
{{- end }}

{{/* Prometheus's job label, which tells one release from another. */}}
{{- define "freshet.job" -}}
{{ .Release.Namespace }}/{{ include "freshet.name" . }}
{{- end }}

{{/* A value as Spring reads it. Printed directly, a large number would get an exponent. */}}
{{- define "freshet.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else if kindIs "slice" . }}{{ join "," . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}
