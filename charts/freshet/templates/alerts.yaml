{{- if .Values.alerts.enabled }}
{{- $job := printf "job=%q" (include "freshet.job" .) }}
{{- $group := (.Files.Get "rules/alerts.yaml" | replace "job=\"freshet\"" $job | fromYaml).groups | first }}
{{- $rules := list }}
{{- range $rule := $group.rules }}
{{- if hasKey $.Values.alerts.thresholds $rule.alert }}
{{- $threshold := printf "> %s" (toJson (get $.Values.alerts.thresholds $rule.alert)) }}
{{- $_ := set $rule "expr" (regexReplaceAll "> [0-9.e]+\\s*$" $rule.expr $threshold) }}
{{- end }}
{{- if not (has $rule.alert $.Values.alerts.disabled) }}
{{- $rules = append $rules $rule }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "freshet.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "freshet.labels" . | fromYaml) .Values.alerts.labels | toYaml | nindent 4 }}
spec:
  groups:
    - name: {{ $group.name }}
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
