# The parts of the OpenAPI document that belong to no controller. After a change, run clients/update-openapi.
openapi: 3.1.0
info:
  title: Freshet
  version: "1"
  description: |
    Always-current SQL views of PostgreSQL, MySQL and Kafka data.

    A **time** is the stamp of a commit, in microseconds since 1970. It fits a JavaScript number. Wherever a request takes
    a time, an ISO 8601 string is accepted too.

    A **name** is spelled exactly, with no change of case. That of a relation or an index is `name` in the schema `public`,
    or `schema.name`.

    A **failure** is an RFC 9457 problem, whose `code` is stable. Later versions may add codes, other choices and fields.
  license:
    name: Apache 2.0
    identifier: Apache-2.0
servers:
  # The address at which this document is served.
  - url: /
security:
  - bearer: []
tags:
  - {name: sql, description: Queries and catalog statements.}
  - {name: relations, description: "The rows of a subsource, view or alias, and their changes."}
  - {name: sources, description: Upstream connections.}
  - {name: subsources, description: Exports of upstream tables and topics.}
  - {name: views, description: Materialized views.}
  - {name: aliases, description: Logical tables. To replace one is a swap.}
  - {name: indexes, description: Further orders of subsources and views.}
  - {name: holds, description: Times that are kept readable.}
  - {name: secrets, description: Passwords and keys.}
  - {name: schemas, description: Namespaces.}
  - {name: catalog, description: Several changes at one time.}
paths: {}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An admin's or a reader's token, or an OIDC JWT. A server without authentication needs none.
  responses:
    BadRequest:
      description: The statement, a field or a parameter is wrong, or upstream cannot be followed as asked.
    Unauthorized:
      description: The request has no valid token.
      headers:
        WWW-Authenticate:
          description: The Bearer challenge.
          schema: {type: string}
    Forbidden:
      description: The token may not do this, or the Host or Origin is foreign.
    NotFound:
      description: The object in the path does not exist.
    Conflict:
      description: Another object is in the way, or an upstream table or column is gone.
    Gone:
      description: The time is before the earliest at which the relation can be read, which the detail gives.
    PreconditionFailed:
      description: The object's ETag is not as the request demands. Nothing was changed.
    TooLarge:
      description: The request, its work or its result is over a limit.
    UnsupportedMediaType:
      description: The body is not declared as application/json.
    RowError:
      description: A row's value cannot be computed. The error ends when the row is mended.
    TooBusy:
      description: A limit on the rate or on concurrent work is reached. Try again.
      headers:
        Retry-After:
          description: The seconds to wait.
          schema: {type: integer}
    Unavailable:
      description: Something that the request needs is behind or does not answer. A write may have taken effect if the problem says so.
    Timeout:
      description: The timeout has passed. The detail says what the request was waiting for.
