{{/* What a service's process is started with. Each takes a list of the root and a role. */}}

{{- define "freshet.args" -}}
{{- $root := first . }}
{{- $role := last . }}
{{- $values := $root.Values }}
{{- $roles := include "freshet.roles" $root | fromYaml }}
- serve
- --role={{ $role }}
- --host=0.0.0.0
- --port={{ (get $roles $role).port }}
{{- range $callee, $spec := $roles }}
{{- if has $role $spec.callers }}
- --{{ $callee }}-url={{ include "freshet.scheme" $root }}://{{ include "freshet.name" $root }}-{{ $callee }}:{{ $spec.port }}
{{- end }}
{{- end }}
{{- if $values.tls.secretName }}
- --freshet.tls.certificate=/etc/freshet/tls/tls.crt
- --freshet.tls.key=/etc/freshet/tls/tls.key
{{- if $values.tls.ca }}
- --freshet.tls.ca=/etc/freshet/tls/ca.crt
{{- end }}
{{- end }}
{{- if and (eq $role "transform") $values.pluginsVolume }}
- --plugins=/etc/freshet/plugins
{{- end }}
{{- if and (eq $role "catalog") $values.filesSecret }}
- --secrets-dir=/etc/freshet/files
{{- end }}
{{- if ne $role "gateway" }}
{{- with $values.s3.url }}
- --blobs={{ . }}
{{- end }}
{{- range $name := list "endpoint" "region" "pathStyle" "keep" }}
{{- with get $values.s3 $name | toString }}
- {{ printf "--freshet.s3.%s=%s" (kebabcase $name) . | quote }}
{{- end }}
{{- end }}
{{- end }}
{{- if and (has $role (list "catalog" "query")) $values.flink.url }}
- {{ printf "--flink-url=%s" $values.flink.url | quote }}
{{- end }}
{{- range $name, $value := $values.auth.oidc }}
- {{ printf "--freshet.auth.oidc.%s=%s" $name (include "freshet.text" $value) | quote }}
{{- end }}
{{- range $name, $value := $values.settings }}
- {{ printf "--freshet.%s=%s" $name (include "freshet.text" $value) | quote }}
{{- end }}
{{- end }}

{{- define "freshet.env" -}}
{{- $root := first . }}
{{- $auth := $root.Values.auth }}
{{- $keys := list "secret-key" "metrics-token" }}
{{- if $auth.adminToken }}
{{- $keys = append $keys "admin-token" }}
{{- else if not (or $auth.tokens $auth.oidc) }}
{{- fail "auth.adminToken is false, so auth.tokens or auth.oidc must be set: Freshet does not listen beyond loopback without authentication" }}
{{- end }}
{{- if ne (last .) "gateway" }}
{{- $keys = append $keys "store" }}
{{- if include "freshet.hasS3Keys" $root }}
{{- $keys = concat $keys (list "s3-access-key" "s3-secret-key") }}
{{- end }}
{{- end }}
{{- range $keys }}
- name: FRESHET_{{ . | upper | replace "-" "_" }}
  valueFrom:
    secretKeyRef:
      name: {{ include "freshet.secretName" $root | quote }}
      key: {{ . }}
{{- end }}
{{- range $name, $token := $auth.tokens }}
- name: FRESHET_AUTH_TOKENS_{{ upper $name }}_TOKEN
  valueFrom:
    secretKeyRef: {{ toJson $token.secretKeyRef }}
- name: FRESHET_AUTH_TOKENS_{{ upper $name }}_ROLE
  value: {{ $token.role | default "reader" }}
{{- with $token.read }}
- name: FRESHET_AUTH_TOKENS_{{ upper $name }}_READ
  value: {{ join "," . | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* The volume source of each folder under /etc/freshet. */}}
{{- define "freshet.folders" -}}
{{- $values := (first .).Values }}
{{- with $values.tls.secretName }}
tls: {secret: {secretName: {{ quote . }}}}
{{- end }}
{{- if and (eq (last .) "transform") $values.pluginsVolume }}
plugins: {{ toJson $values.pluginsVolume }}
{{- end }}
{{- if and (eq (last .) "catalog") $values.filesSecret }}
files: {secret: {secretName: {{ quote $values.filesSecret }}}}
{{- end }}
{{- end }}
