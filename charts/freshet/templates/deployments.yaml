{{- range $role, $spec := include "freshet.roles" . | fromYaml }}
{{- $it := list $ $role }}
{{- $own := mergeOverwrite (deepCopy $.Values.common) (get $.Values $role) }}
{{- $folders := include "freshet.folders" $it | fromYaml }}
{{- $scheme := include "freshet.scheme" $ | upper }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "freshet.roleMetadata" $it | nindent 2 }}
spec:
  {{- if not (dig "autoscaling" "enabled" false $own) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "freshet.roleSelector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "freshet.roleSelector" $it | fromYaml) $own.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- /* Secrets are read at start-up, so a change must replace the pods. */}}
        {{- merge (dict "checksum/secrets" (toJson $.Values.secrets | sha256sum)) $own.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- /* A Service named freshet would otherwise set FRESHET_PORT. */}}
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ $own.terminationGracePeriodSeconds }}
      securityContext:
        {{- toYaml $own.podSecurityContext | nindent 8 }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $key := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $own $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "freshet.roleSelector" $it | nindent 14 }}
      containers:
        - name: {{ $role }}
          image: {{ printf "%s:%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            {{- include "freshet.args" $it | trim | nindent 12 }}
          env:
            - name: JAVA_OPTS
              value: {{ quote $own.javaOptions }}
            - name: FRESHET_SPILL_DIR
              value: /tmp
            {{- include "freshet.env" $it | trim | nindent 12 }}
            {{- with $own.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: {{ $spec.port }}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: {{ div $own.startupSeconds 2 }}
          {{- /* A minute, since a restart costs more than a long garbage collection does. */}}
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: {{ $scheme }}}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          {{- with $own.drainSeconds }}
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote . }}]
          {{- end }}
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            {{- toYaml $own.securityContext | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- range $name, $_ := $folders }}
            - {name: {{ $name }}, mountPath: /etc/freshet/{{ $name }}, readOnly: true}
            {{- end }}
            {{- with $own.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        {{- /* For native libraries, copies of plugin jars, and large MySQL transactions. */}}
        - {name: tmp, emptyDir: {}}
        {{- range $name, $source := $folders }}
        - {{ merge (dict "name" $name) $source | toJson }}
        {{- end }}
        {{- with $own.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
