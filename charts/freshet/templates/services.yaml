{{- range $role, $spec := include "freshet.roles" . | fromYaml }}
{{- $public := eq $role "gateway" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "freshet.roleMetadata" (list $ $role) | nindent 2 }}
  {{- if and $public $.Values.service.annotations }}
  annotations:
    {{- toYaml $.Values.service.annotations | nindent 4 }}
  {{- end }}
spec:
  type: {{ ternary $.Values.service.type "ClusterIP" $public }}
  selector:
    {{- include "freshet.roleSelector" (list $ $role) | nindent 4 }}
  ports:
    - name: http
      port: {{ ternary $.Values.service.port $spec.port $public }}
      targetPort: http
      appProtocol: {{ include "freshet.scheme" $ }}
{{- end }}
