apiVersion: v2
name: freshet
description: Always-current SQL views of PostgreSQL, MySQL and Kafka data, served over HTTP
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.25.0-0"
