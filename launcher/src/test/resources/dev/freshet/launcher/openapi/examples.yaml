# The examples of the OpenAPI document. ExamplesTest sends them in this order to a new server, and expects these answers.
# In a request, 1798171200000000 stands for the time of the last answer. After a change, run clients/update-openapi.

- operation: createSchema
  title: A schema
  request: {name: sales}
  status: 201
  response: {time: 1798171200000000, changes: ['create schema "sales"'], notices: []}

- operation: replaceSchema
  title: The same schema again
  parameters: {name: sales}
  request: {name: sales}
  response: {time: 1798171200000000, changes: [], notices: []}

- operation: getSchema
  title: A schema
  parameters: {name: sales}
  response: {name: sales}

- operation: listSchemas
  title: Two schemas
  response: {items: [{name: public}, {name: sales}]}

- operation: createSecret
  title: A password
  request: {name: crm_key, value: change-me}
  status: 201
  response: {time: 1798171200000000, changes: ['create secret "crm_key"'], notices: []}

- operation: replaceSecret
  title: A new password
  parameters: {name: crm_key}
  request: {name: crm_key, value: changed}
  response: {time: 1798171200000000, changes: ['alter secret "crm_key"'], notices: []}

- operation: getSecret
  title: 'A secret, without its value'
  parameters: {name: crm_key}
  response: {name: crm_key}

- operation: listSecrets
  title: One secret
  response: {items: [{name: crm_key}]}

- operation: createSource
  title: One table of a PostgreSQL database
  request: {name: shop, kind: postgres, url: 'postgresql://app:secret@db/shop', tables: [{table: orders}]}
  status: 201
  response:
    time: 1798171200000000
    changes: ['create secret "shop_password"', 'create source "shop"', 'create subsource "orders"']
    notices: []

- operation: runSql
  title: A query with a parameter
  request: {sql: 'SELECT id, total FROM orders WHERE region = $1 ORDER BY id', params: [north], consistency: upstream}
  response:
    columns: [{name: id, type: integer}, {name: total, type: 'numeric(8,2)'}]
    rows: [[1, 12.75], [2, 4.25]]
    time: 1798171200000000
    notices: []

- operation: runSql
  title: Values as text
  request: {sql: 'SELECT sum(total) FROM orders', format: text}
  response: {columns: [{name: sum, type: numeric}], rows: [['47.15']], time: 1798171200000000, notices: []}

- operation: runSql
  title: A streamed result
  accept: 'application/x-ndjson'
  request: {sql: 'SELECT id, total FROM orders WHERE id = 1'}
  response: |
    {"type":"columns","time":1798171200000000,"columns":[{"name":"id","type":"integer"},{"name":"total","type":"numeric(8,2)"}],"notices":[]}
    {"type":"row","row":[1,12.75]}
    {"type":"end","rowCount":1}

- operation: runSql
  title: A dry run of a catalog statement
  request: {sql: 'CREATE INDEX ON orders (region)', dryRun: true}
  response:
    columns: [{name: change, type: text}]
    rows: [['create index "orders_region_idx"']]
    time: 1798171200000000
    notices: []

- operation: getSource
  title: 'A source, without its password'
  parameters: {name: shop}
  response: {name: shop, kind: postgres, url: 'postgresql://app@db/shop', passwordSecret: shop_password, paused: false}

- operation: listSources
  title: One source
  response:
    items: [{name: shop, kind: postgres, url: 'postgresql://app@db/shop', passwordSecret: shop_password, paused: false}]

- operation: replaceSource
  title: The same source again
  parameters: {name: shop}
  request: {name: shop, kind: postgres, url: 'postgresql://app:secret@db/shop'}
  response: {time: 1798171200000000, changes: [], notices: []}

- operation: readRows
  title: The first page of filtered rows
  parameters: {name: orders, where: ['total=gte.10'], select: 'id,total', order: total.desc, limit: 1}
  response: {rows: [{id: 3, total: 30.15}], next: AQAGY83OT1DbAAAAAAAAAAHoGpxj, time: 1798171200000000, notices: []}

- operation: readRows
  title: Streamed rows
  parameters: {name: orders, where: ['id=eq.1']}
  accept: 'application/x-ndjson'
  response: |
    {"type":"columns","time":1798171200000000,"columns":[{"name":"id","type":"integer"},{"name":"region","type":"text"},{"name":"total","type":"numeric(8,2)"},{"name":"data","type":"jsonb"}],"notices":[]}
    {"type":"row","row":{"id":1,"region":"north","total":12.75,"data":{"items": [{"sku": "tea"}]}}}
    {"type":"end","rowCount":1}

- operation: createSubsource
  title: A second version of a table
  request:
    name: orders_v2
    source: shop
    table: orders
    columns: [{expression: id}, {expression: 'upper(region)', name: region}, {expression: total}]
    where: 'total > 5'
  status: 201
  response: {time: 1798171200000000, changes: ['create subsource "orders_v2"'], notices: []}

- operation: createSubsource
  title: A row for each element of a JSON array
  request:
    name: items
    source: shop
    table: orders
    columns: [{expression: id, name: order_id}, {expression: data}]
    transform: {plugin: json_explode, parameters: {column: data, path: '$.items'}, returns: [{name: order_id, type: integer}, {name: sku, type: text}]}
  status: 201
  response: {time: 1798171200000000, changes: ['create subsource "items"'], notices: []}

- operation: rebuildSubsource
  title: After mending a plugin
  parameters: {name: items}
  response: {time: 1798171200000000, changes: ['replace subsource "items"'], notices: []}

- operation: renameSubsource
  title: A new name
  parameters: {name: items}
  request: {to: order_items}
  response: {time: 1798171200000000, changes: ['rename subsource "items" to "order_items"'], notices: []}

- operation: deleteSubsource
  title: A subsource that nothing reads
  parameters: {name: order_items}
  response: {time: 1798171200000000, changes: ['drop subsource "order_items"'], notices: []}

- operation: replaceSubsource
  title: A longer history
  parameters: {name: orders_v2}
  request:
    name: orders_v2
    source: shop
    table: orders
    columns: [{expression: id}, {expression: 'upper(region)', name: region}, {expression: total}]
    where: 'total > 5'
    retain: '1 hour'
  response: {time: 1798171200000000, changes: ['set the retention of subsource "orders_v2" to 1 hour'], notices: []}

- operation: getSubsource
  title: 'A subsource, with its types spelled out'
  parameters: {name: orders_v2}
  response:
    name: orders_v2
    source: shop
    table: orders
    columns:
      - {expression: 'id::integer', name: id}
      - {expression: 'upper(region)', name: region}
      - {expression: 'total::numeric(8,2)', name: total}
    where: 'total > 5'
    onError: fail
    partitions: 1
    retain: '1 hour'

- operation: runTransaction
  title: Put an alias in the place of a table
  request:
    changes:
      - {action: rename, kind: subsource, name: orders, to: orders_v1}
      - {action: create, alias: {name: orders, members: [orders_v1]}}
  response:
    time: 1798171200000000
    changes: ['rename subsource "orders" to "orders_v1"', 'create alias "orders"']
    notices: []

- operation: createView
  title: Totals by region
  request: {name: revenue, query: 'SELECT region, sum(total) AS total FROM orders GROUP BY region'}
  status: 201
  response: {time: 1798171200000000, changes: ['create materialized view "revenue"'], notices: []}

- operation: replaceView
  title: One more column
  parameters: {name: revenue}
  request: {name: revenue, query: 'SELECT region, sum(total) AS total, count(*) FROM orders GROUP BY region'}
  response: {time: 1798171200000000, changes: ['replace materialized view "revenue"'], notices: []}

- operation: getView
  title: A view
  parameters: {name: revenue}
  response: {name: revenue, query: 'SELECT region, sum(total) AS total, count(*) FROM orders GROUP BY region'}

- operation: listViews
  title: One view
  response: {items: [{name: revenue, query: 'SELECT region, sum(total) AS total, count(*) FROM orders GROUP BY region'}]}

- operation: createIndex
  title: An index
  request: {name: by_total, relation: revenue, columns: [total]}
  status: 201
  response: {time: 1798171200000000, changes: ['create index "by_total"'], notices: []}

- operation: replaceIndex
  title: A longer key
  parameters: {name: by_total}
  request: {name: by_total, relation: revenue, columns: [total, region]}
  response: {time: 1798171200000000, changes: ['replace index "by_total"'], notices: []}

- operation: getIndex
  title: An index
  parameters: {name: by_total}
  response: {name: by_total, relation: revenue, columns: [total, region]}

- operation: listIndexes
  title: One index
  response: {items: [{name: by_total, relation: revenue, columns: [total, region]}]}

- operation: renameIndex
  title: A new name
  parameters: {name: by_total}
  request: {to: largest}
  response: {time: 1798171200000000, changes: ['rename index "by_total" to "largest"'], notices: []}

- operation: deleteIndex
  title: An index
  parameters: {name: largest}
  response: {time: 1798171200000000, changes: ['drop index "largest"'], notices: []}

- operation: replaceAlias
  title: A swap
  parameters: {name: orders}
  request: {name: orders, members: [orders_v2]}
  response:
    time: 1798171200000000
    changes: ['set alias "orders" to orders_v2', 'replace materialized view "revenue"']
    notices: []

- operation: followChanges
  title: 'The rows of now, up to a time'
  parameters: {name: orders, where: ['id=eq.1'], select: 'id,total', asOf: 1798171200000000, until: 1798171200000000}
  accept: 'application/x-ndjson'
  response: |
    {"type":"columns","time":1798171200000000,"columns":[{"name":"id","type":"integer"},{"name":"total","type":"numeric(8,2)"}],"key":["id"]}
    {"type":"change","time":1798171200000000,"diff":1,"row":{"id":1,"total":12.75}}
    {"type":"progress","time":1798171200000000}

- operation: rollbackAlias
  title: Undo the swap
  parameters: {name: orders}
  response:
    time: 1798171200000000
    changes: ['set alias "orders" to orders_v1', 'replace materialized view "revenue"']
    notices: []

- operation: getAlias
  title: An alias of one relation
  parameters: {name: orders}
  response: {name: orders, kind: one, members: [orders_v1]}

- operation: listAliases
  title: One alias
  response: {items: [{name: orders, kind: one, members: [orders_v1]}]}

- operation: createAlias
  title: The union of two relations
  request: {name: every_order, kind: all, members: [orders_v1, orders_v2]}
  status: 201
  response: {time: 1798171200000000, changes: ['create alias "every_order"'], notices: []}

- operation: renameAlias
  title: Into another schema
  parameters: {name: every_order}
  request: {to: sales.every_order}
  response: {time: 1798171200000000, changes: ['rename alias "every_order" to "sales.every_order"'], notices: []}

- operation: deleteAlias
  title: An alias that nothing reads
  parameters: {name: sales.every_order}
  response: {time: 1798171200000000, changes: ['drop alias "sales.every_order"'], notices: []}

- operation: createHold
  title: Keep the present readable
  request: {name: audit, relations: [orders_v1]}
  status: 201
  response: {time: 1798171200000000, changes: ['create hold "audit"'], notices: []}

- operation: replaceHold
  title: One more relation
  parameters: {name: audit}
  request: {name: audit, relations: [orders_v1, orders_v2]}
  response: {time: 1798171200000000, changes: ['alter hold "audit"'], notices: []}

- operation: advanceHold
  title: To a given time
  parameters: {name: audit}
  request: {time: 1798171200000000}
  response: {time: 1798171200000000, changes: ['alter hold "audit"'], notices: []}

- operation: getHold
  title: A hold
  parameters: {name: audit}
  response: {name: audit, relations: [orders_v1, orders_v2], time: 1798171200000000}

- operation: listHolds
  title: One hold
  response: {items: [{name: audit, relations: [orders_v1, orders_v2], time: 1798171200000000}]}

- operation: deleteHold
  title: A hold
  parameters: {name: audit}
  response: {time: 1798171200000000, changes: ['drop hold "audit"'], notices: []}

- operation: runSql
  title: A misspelled column
  request: {sql: SELECT totl FROM orders}
  status: 400
  response:
    title: Bad Request
    status: 400
    code: unknown_name
    detail: 'column "totl" does not exist'
    hint: 'Did you mean total?'
    position: 8

- operation: listViews
  title: No token
  token: none
  status: 401
  response:
    title: Unauthorized
    status: 401
    code: unauthenticated
    detail: the request has no bearer token
    hint: 'Send the header Authorization: Bearer TOKEN. The freshet command takes FRESHET_TOKEN.'

- operation: listViews
  title: A reader asks for definitions
  token: reader
  status: 403
  response: {title: Forbidden, status: 403, code: forbidden, detail: this token may not use this route}

- operation: getView
  title: An unknown view
  parameters: {name: profit}
  status: 404
  response: {title: Not Found, status: 404, code: not_found, detail: 'materialized view "profit" does not exist'}

- operation: deleteAlias
  title: A view is in the way
  parameters: {name: orders}
  status: 409
  response:
    title: Conflict
    status: 409
    code: has_dependents
    detail: 'cannot drop alias "orders" without CASCADE, because of what depends on it: materialized view "revenue"'
    hint: 'Drop those first, or add CASCADE to drop them too.'

- operation: replaceAlias
  title: A cycle
  parameters: {name: orders}
  request: {name: orders, members: [revenue]}
  status: 409
  response:
    title: Conflict
    status: 409
    code: cycle
    detail: 'the definitions would form a cycle: "orders" reads "revenue" reads "orders"'

- operation: readRows
  title: A time before since
  parameters: {name: orders_v1, asOf: 1}
  status: 410
  response:
    title: Gone
    status: 410
    code: compacted
    detail: '"orders_v1" cannot be read at time 1: its since is 1798171200000000'
    hint: 'Read at that time or later. A longer retain, or a hold, keeps more history from now on.'

- operation: deleteView
  title: A stale ETag
  parameters: {name: revenue, If-Match: '"5d41402abc4b2a76b9719d911017c592"'}
  status: 412
  response:
    title: Precondition Failed
    status: 412
    code: precondition_failed
    detail: 'materialized view "revenue" has changed since it was read'
    hint: 'Nothing was changed. Read it again, and decide anew.'

- operation: runSql
  title: Division by zero
  request: {sql: 'SELECT total / (id - 1) FROM orders_v1'}
  status: 422
  response: {title: Unprocessable Content, status: 422, code: division_by_zero, detail: division by zero}

- operation: renameView
  title: A new name
  parameters: {name: revenue}
  request: {to: sales.revenue}
  response: {time: 1798171200000000, changes: ['rename materialized view "revenue" to "sales.revenue"'], notices: []}

- operation: deleteView
  title: 'A view, with what depends on it'
  parameters: {name: sales.revenue, cascade: true}
  response: {time: 1798171200000000, changes: ['drop materialized view "sales.revenue"'], notices: []}

- operation: runSql
  title: Catalog statements
  request: {sql: 'DROP ALIAS orders; DROP SUBSOURCE orders_v1'}
  response: {columns: [], rows: [], time: 1798171200000000, notices: []}

- operation: listSubsources
  title: One subsource
  response:
    items:
      - name: orders_v2
        source: shop
        table: orders
        columns: [{expression: 'id::integer', name: id}, {expression: 'upper(region)', name: region}, {expression: 'total::numeric(8,2)', name: total}]
        where: 'total > 5'
        onError: fail
        partitions: 1
        retain: '1 hour'

- operation: pauseSource
  title: Before maintenance
  parameters: {name: shop}
  response: {time: 1798171200000000, changes: ['alter source "shop"'], notices: []}

- operation: resumeSource
  title: After maintenance
  parameters: {name: shop}
  response: {time: 1798171200000000, changes: ['alter source "shop"'], notices: []}

- operation: resyncSource
  title: After upstream was restored
  parameters: {name: shop}
  response: {time: 1798171200000000, changes: ['resync source "shop"'], notices: []}

- operation: deleteSource
  title: 'A source, with its subsources'
  parameters: {name: shop, cascade: true}
  response:
    time: 1798171200000000
    changes: ['drop secret "shop_password"', 'drop source "shop"', 'drop subsource "orders_v2"']
    notices: ['also dropped subsource "orders_v2"']

- operation: deleteSecret
  title: A secret that nothing uses
  parameters: {name: crm_key}
  response: {time: 1798171200000000, changes: ['drop secret "crm_key"'], notices: []}

- operation: deleteSchema
  title: An empty schema
  parameters: {name: sales}
  response: {time: 1798171200000000, changes: ['drop schema "sales"'], notices: []}
