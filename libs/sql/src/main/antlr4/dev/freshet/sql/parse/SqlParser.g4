// PostgreSQL's query syntax and Freshet's own statements. It accepts more than Freshet can run, so that the rest is
// refused by name rather than as a syntax error. Scanner makes the tokens.
parser grammar SqlParser;

tokens {
    IDENTIFIER, QUOTED_IDENTIFIER, STRING, INTEGER, DECIMAL, PARAMETER,
    OPEN, CLOSE, OPEN_BRACKET, CLOSE_BRACKET, COMMA, DOT, COLON, DOUBLE_COLON, SEMICOLON, ARROW,
    PLUS, MINUS, STAR, SLASH, PERCENT, CARET, EQUALS, COMPARISON, OPERATOR,

    // Every token from ALL on is a keyword, spelled as it is named. One that no rule lists as a name is reserved.
    ALL, ADD, ADVANCE, ALIAS, ALTER, ANALYSE, ANALYZE, AND, ANY, ARRAY, AS, ASC, ASYMMETRIC, AT, BETWEEN, BIT, BOTH,
    BOUNDARY, BREADTH, BY, CASCADE, CASE, CAST, CHAR, CHARACTER, CHECK, COLLATE, COLUMN, COMPACT, CONSTRAINT, CREATE,
    CROSS, CUBE, CURRENT, CURRENT_CATALOG, CURRENT_DATE, CURRENT_ROLE, CURRENT_SCHEMA, CURRENT_TIME, CURRENT_TIMESTAMP,
    CURRENT_USER, CYCLE, DATA, DAY, DEFAULT, DEFERRABLE, DEPTH, DESC, DISTINCT, DO, DOUBLE, DROP, ELSE, END, ESCAPE,
    EXCEPT, EXCLUDE, EXISTS, EXPLAIN, EXTRACT, FALSE, FETCH, FILE, FILTER, FIRST, FOLLOWING, FOR, FOREIGN, FROM, FULL,
    GRANT, GROUP, GROUPING, GROUPS, HAVING, HISTORY, HOLD, HOUR, IF, ILIKE, IN, INDEX, INITIALLY, INNER, INTERSECT,
    INTERVAL, INTO, IS, ISNULL, JOIN, KEY, LAST, LATERAL, LEADING, LEFT, LIKE, LIMIT, LIVE, LOCALTIME, LOCALTIMESTAMP,
    MATERIALIZED, MINUTE, MONTH, NATURAL, NEXT, NO, NOT, NOTNULL, NULL, NULLS, OFFSET, ON, ONLY, OR, ORDER, ORDINALITY,
    OTHERS, OUTER, OVER, OVERLAPS, OVERLAY, PARTITION, PAUSE, PLACING, POSITION, PRECEDING, PRECISION, PRIMARY, RANGE,
    REBUILD, RECURSIVE, REFERENCES, RENAME, REPLACE, RESTRICT, RESUME, RESYNC, RETURNING, RETURNS, RIGHT, ROLLBACK,
    ROLLUP, ROW, ROWS, SCHEMA, SEARCH, SECOND, SECRET, SELECT, SESSION_USER, SET, SETS, SHARE, SHOW, SIMILAR, SOME,
    SOURCE, SUBSOURCE, SUBSTRING, SYMMETRIC, TABLE, TABLES, TABLESAMPLE, THEN, TIES, TIME, TIMESTAMP, TO, TRAILING,
    TRANSFORM, TRIM, TRUE, UNBOUNDED, UNION, UNIQUE, UNKNOWN, UPDATE, URL, USER, USING, VALUES, VARIADIC, VARYING,
    VERIFY, VIEW, WHEN, WHERE, WINDOW, WITH, WITHIN, WITHOUT, YEAR, ZONE
}

// Statements

singleStatement: statement EOF;

statement
    : query                                                                                    # queryStatement
    | EXPLAIN (analyze | OPEN analyze CLOSE)? (query | MATERIALIZED VIEW qualifiedName)        # explain
    | CREATE orReplace? SCHEMA ifNotExists? name                                               # createSchema
    | CREATE orReplace? SECRET ifNotExists? name (AS | FROM FILE) STRING                       # createSecret
    | CREATE orReplace? SOURCE ifNotExists? source=name FROM kind=name STRING optionList?
        (FOR ALL TABLES | FOR TABLES OPEN tableExport (COMMA tableExport)* CLOSE)?
        (INTO schema=name)?                                                                    # createSource
    | ALTER SOURCE name (PAUSE | RESUME)                                                       # pauseSource
    | ALTER SOURCE name RESYNC                                                                 # resyncSource
    | ALTER SOURCE name SET URL STRING                                                         # setSourceUrl
    | ALTER SOURCE name ADD TABLE tableExport                                                  # addSourceTable
    | ALTER SOURCE name DROP TABLE qualifiedName (CASCADE | RESTRICT)?                         # dropSourceTable
    | ALTER SOURCE name other=~(PAUSE | RESUME | RESYNC | SET | ADD | DROP) remainder          # alterSource
    | ALTER relationKind from=qualifiedName RENAME TO to=qualifiedName                         # rename
    | ALTER SUBSOURCE qualifiedName REBUILD                                                    # rebuildSubsource
    | ALTER SUBSOURCE qualifiedName SET OPEN option (COMMA option)* CLOSE                      # setSubsourceOptions
    | ALTER SUBSOURCE qualifiedName other=~(REBUILD | RENAME | SET | DOT) remainder            # alterSubsource
    | EXPLAIN SUBSOURCE qualifiedName                                                          # explainSubsource
    | VERIFY SUBSOURCE qualifiedName                                                           # verify
    | CREATE orReplace? SUBSOURCE ifNotExists? qualifiedName optionList? AS query
        transformation?                                                                        # createSubsource
    | CREATE orReplace? MATERIALIZED VIEW ifNotExists? qualifiedName nameList? optionList? AS query
        (WITH DATA | noData)?                                                                  # createView
    | ALTER MATERIALIZED VIEW qualifiedName SET OPEN option (COMMA option)* CLOSE              # setViewOptions
    | CREATE orReplace? INDEX (ifNotExists? index=name)? ON qualifiedName (USING name)?
        OPEN sortKey (COMMA sortKey)* CLOSE (WHERE expression)?                                # createIndex
    | CREATE orReplace? ALIAS ifNotExists? qualifiedName FOR target                            # createAlias
    | ALTER ALIAS qualifiedName SET target                                                     # setAlias
    | ALTER ALIAS qualifiedName ROLLBACK                                                       # rollbackAlias
    | COMPACT (ALL | relations) (TO remainder)?                                                # compact
    | CREATE orReplace? HOLD ifNotExists? name ON relations (AT remainder)?                    # createHold
    | ALTER HOLD name ADVANCE (TO remainder)?                                                  # advanceHold
    | DROP objectKind (IF EXISTS)? qualifiedName (CASCADE | RESTRICT)?                         # drop
    | SHOW CREATE (ALL | objectKind qualifiedName)                                             # showCreate
    ;

analyze: ANALYZE | ANALYSE;
noData: WITH NO DATA;
orReplace: OR REPLACE;
ifNotExists: IF NOT EXISTS;
objectKind: SCHEMA | SECRET | SOURCE | HOLD | relationKind;
relationKind: SUBSOURCE | MATERIALIZED VIEW | INDEX | ALIAS;
tableExport: table=qualifiedName (AS subsource=qualifiedName)?;
optionList: WITH OPEN option (COMMA option)* CLOSE;
option: label EQUALS (SECRET name | STRING | MINUS? (INTEGER | DECIMAL) | TRUE | FALSE);
transformation
    : TRANSFORM USING name (OPEN (option (COMMA option)*)? CLOSE)? RETURNS OPEN returned (COMMA returned)* CLOSE
    ;
returned: name typeName;
target
    : (ALL | ANY) members optionList?
    | HISTORY history=members LIVE live=members BOUNDARY ON name (AT (at=STRING | MINUS? at=(INTEGER | DECIMAL)))?
        optionList?
    | qualifiedName
    ;
members: OPEN qualifiedName (COMMA qualifiedName)* CLOSE;
relations: qualifiedName (COMMA qualifiedName)*;
remainder: (~SEMICOLON)*;

// Queries

query: withClause? queryBody orderBy? (limit offset? | offset limit?)? locking?;

withClause: WITH RECURSIVE? commonTable (COMMA commonTable)*;

commonTable
    : name nameList? AS (NOT? MATERIALIZED)? OPEN query CLOSE
        (SEARCH (DEPTH | BREADTH) FIRST BY name (COMMA name)* SET name)?
        (CYCLE name (COMMA name)* SET name (TO value DEFAULT value)? USING name)?
    ;

queryBody
    : SELECT (ALL | DISTINCT (ON OPEN expressions CLOSE)?)? (selectItem (COMMA selectItem)*)?
        (INTO qualifiedName)?
        (FROM fromItem (COMMA fromItem)*)?
        (WHERE where=expression)?
        (GROUP BY quantifier? groupItem (COMMA groupItem)*)?
        (HAVING having=expression)?
        (WINDOW name AS window (COMMA name AS window)*)?                  # select
    | VALUES OPEN expressions CLOSE (COMMA OPEN expressions CLOSE)*       # valueRows
    | TABLE qualifiedName                                                 # wholeTable
    | OPEN query CLOSE                                                    # nestedQuery
    | queryBody operator=INTERSECT quantifier? queryBody                  # setOperation
    | queryBody operator=(UNION | EXCEPT) quantifier? queryBody           # setOperation
    ;

quantifier: ALL | DISTINCT;
selectItem: STAR | expression (AS label | name)?;

groupItem
    : OPEN CLOSE                                                          # emptyGroup
    | (ROLLUP | CUBE) OPEN expressions CLOSE                              # groupingSets
    | GROUPING SETS OPEN groupItem (COMMA groupItem)* CLOSE               # groupingSets
    | expression                                                          # groupExpression
    ;

orderBy: ORDER BY sortKey (COMMA sortKey)*;
sortKey: expression (ASC | DESC | USING (COMPARISON | OPERATOR))? (NULLS (FIRST | LAST))?;

limit
    : LIMIT (ALL | expression)
    | FETCH (FIRST | NEXT) value? (ROW | ROWS) (ONLY | WITH TIES)
    ;

offset: OFFSET expression (ROW | ROWS)?;
locking: FOR (NO? KEY)? (UPDATE | SHARE) (IDENTIFIER | COMMA)*;

fromItem
    : fromItem CROSS JOIN fromPrimary                                                          # crossJoin
    | fromItem NATURAL joinKind? JOIN fromPrimary                                              # naturalJoin
    | fromItem joinKind? JOIN fromItem (ON expression | USING nameList (AS name)?)             # qualifiedJoin
    | fromPrimary                                                                              # singleItem
    ;

joinKind: INNER | (LEFT | RIGHT | FULL) OUTER?;

fromPrimary
    : ONLY? qualifiedName alias? (TABLESAMPLE call call?)?                                     # relation
    | LATERAL? OPEN query CLOSE alias?                                                         # derivedTable
    | LATERAL? (call | ROWS FROM OPEN call (COMMA call)* CLOSE) (WITH ORDINALITY)?
        ((AS name? | name) OPEN columnDefinitions CLOSE | alias)?                              # tableFunction
    | OPEN fromItem CLOSE alias?                                                               # nestedJoin
    ;

alias: AS? name nameList?;
columnDefinitions: name typeName (COMMA name typeName)*;

// Expressions. In both rules, earlier alternatives bind tighter.

expressions: expression (COMMA expression)*;

expression
    : value                                                                                    # plain
    | expression NOT? BETWEEN (SYMMETRIC | ASYMMETRIC)? low=value AND high=value               # between
    | expression NOT? IN OPEN (query | expressions) CLOSE                                      # in
    | expression NOT? operator=(LIKE | ILIKE) quantified                                       # quantifiedComparison
    | expression NOT? (LIKE | ILIKE | SIMILAR TO) pattern=value (ESCAPE escape=value)?         # like
    | expression OVERLAPS value                                                                # overlaps
    | expression operator=(EQUALS | COMPARISON | OPERATOR) quantified                          # quantifiedComparison
    | expression operator=(EQUALS | COMPARISON) expression                                     # comparison
    | expression (IS NOT? test=(NULL | TRUE | FALSE | UNKNOWN | IDENTIFIER) | ISNULL | NOTNULL) # is
    | expression IS NOT? DISTINCT FROM expression                                              # distinctFrom
    | NOT expression                                                                           # not
    | expression operator=AND expression                                                       # logic
    | expression operator=OR expression                                                        # logic
    ;

quantified: (ANY | SOME | ALL) OPEN (query | expression) CLOSE;

value
    : primary subscript*                                                                       # operand
    | value DOUBLE_COLON typeName                                                              # postfixCast
    | operator=(PLUS | MINUS) value                                                            # prefix
    | value COLLATE qualifiedName                                                              # collate
    | value AT TIME ZONE value                                                                 # atTimeZone
    | value operator=CARET value                                                               # infix
    | value operator=(STAR | SLASH | PERCENT) value                                            # infix
    | value operator=(PLUS | MINUS) value                                                      # infix
    | operator=OPERATOR value                                                                  # prefix
    | value operator=OPERATOR value                                                            # infix
    ;

subscript: OPEN_BRACKET (lower=expression (COLON upper=expression?)? | COLON upper=expression?) CLOSE_BRACKET;

primary
    : (NULL | TRUE | FALSE | INTEGER | DECIMAL | STRING)                                       # literal
    | PARAMETER                                                                                # parameter
    | simpleType STRING intervalFields?                                                        # typedLiteral
    | call (WITHIN GROUP OPEN orderBy CLOSE)? (FILTER OPEN WHERE expression CLOSE)?
        (OVER (name | window))?                                                                # functionCall
    | qualifiedName (DOT STAR)?                                                                # columnName
    | OPEN query CLOSE                                                                         # subquery
    | OPEN expressions CLOSE (DOT (label | STAR))*                                             # parenthesized
    | EXISTS OPEN query CLOSE                                                                  # exists
    | ARRAY (arrayElements | OPEN query CLOSE)                                                 # array
    | ROW OPEN expressions? CLOSE                                                              # row
    | CASE operand=expression? caseArm+ (ELSE otherwise=expression)? END                       # conditional
    | CAST OPEN expression AS typeName CLOSE                                                   # cast
    | EXTRACT OPEN (name | STRING) FROM expression CLOSE                                       # extract
    | POSITION OPEN value IN value CLOSE                                                       # position
    | SUBSTRING OPEN expression
        (FROM from=expression (FOR length=expression)? | FOR length=expression (FROM from=expression)?
        | SIMILAR from=expression ESCAPE length=expression | COMMA expressions) CLOSE          # substring
    | OVERLAY OPEN expression
        (PLACING expression FROM expression (FOR expression)? | COMMA expressions) CLOSE       # overlay
    | TRIM OPEN (BOTH | LEADING | TRAILING)?
        (FROM expressions | expression ((FROM | COMMA) expressions)?) CLOSE                    # trim
    | GROUPING OPEN expressions CLOSE                                                          # grouping
    | (CURRENT_TIME | CURRENT_TIMESTAMP | LOCALTIME | LOCALTIMESTAMP) (OPEN INTEGER CLOSE)?    # sessionValue
    | CURRENT_SCHEMA (OPEN CLOSE)?                                                             # sessionValue
    | (CURRENT_DATE | CURRENT_CATALOG | CURRENT_ROLE | CURRENT_USER | SESSION_USER | USER)     # sessionValue
    ;

caseArm: WHEN expression THEN expression;
arrayElements: OPEN_BRACKET (expressions | arrayElements (COMMA arrayElements)*)? CLOSE_BRACKET;

call: functionName OPEN (STAR | quantifier? argument (COMMA argument)* orderBy?)? CLOSE;
functionName: schema=name DOT label | word | LEFT | RIGHT | LIKE;
argument: VARIADIC? (name ARROW)? expression;

window
    : OPEN name? (PARTITION BY expressions)? orderBy?
        (unit=(ROWS | RANGE | GROUPS) (BETWEEN frameBound AND)? frameBound
            (EXCLUDE (CURRENT ROW | GROUP | TIES | NO OTHERS))?)? CLOSE
    ;

frameBound: CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING);

// Types

typeName: simpleType ((OPEN_BRACKET INTEGER? CLOSE_BRACKET)+ | ARRAY (OPEN_BRACKET INTEGER CLOSE_BRACKET)?)?;

simpleType
    : DOUBLE PRECISION
    | (CHARACTER | CHAR | BIT) VARYING? modifiers?
    | (TIME | TIMESTAMP) modifiers? ((WITH | WITHOUT) TIME ZONE)?
    | INTERVAL (intervalFields | modifiers)?
    | word (DOT label)? modifiers?
    ;

modifiers: OPEN modifier (COMMA modifier)* CLOSE;
modifier: MINUS? INTEGER | IDENTIFIER;
intervalFields: intervalField (TO intervalField)?;
intervalField: YEAR | MONTH | DAY | HOUR | MINUTE | SECOND modifiers?;

// Names

qualifiedName: name (DOT label)*;
nameList: OPEN name (COMMA name)* CLOSE;

// May name anything, including a function or a type.
word
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ADD | ADVANCE | ALIAS | ALTER | AT | BOUNDARY | BREADTH | BY | CASCADE | COMPACT | CUBE | CURRENT | CYCLE | DATA
    | DAY | DEPTH | DOUBLE | DROP | ESCAPE | EXCLUDE | EXPLAIN | FILE | FILTER | FIRST | FOLLOWING | GROUPS | HISTORY
    | HOLD | HOUR | IF | INDEX | KEY | LAST | LIVE | MATERIALIZED | MINUTE | MONTH | NEXT | NO | NULLS | ORDINALITY
    | OTHERS | OVER | PARTITION | PAUSE | PRECEDING | RANGE | REBUILD | RECURSIVE | RENAME | REPLACE | RESTRICT | RESUME
    | RESYNC | RETURNS | ROLLBACK | ROLLUP | ROWS | SCHEMA | SEARCH | SECOND | SECRET | SET | SETS | SHARE | SHOW
    | SOURCE | SUBSOURCE | TABLES | TIES | TRANSFORM | UNBOUNDED | UNKNOWN | UPDATE | URL | VARYING | VERIFY | VIEW
    | WITHIN | WITHOUT | YEAR | ZONE
    ;

// May name a column, a relation or a schema.
name
    : word
    | BETWEEN | BIT | CHAR | CHARACTER | EXISTS | EXTRACT | GROUPING | INTERVAL | OVERLAY | POSITION | PRECISION | ROW
    | SUBSTRING | TIME | TIMESTAMP | TRIM | VALUES
    ;

// After AS or a dot, even a reserved word is a name.
label
    : ~(STRING | INTEGER | DECIMAL | PARAMETER | OPEN | CLOSE | OPEN_BRACKET | CLOSE_BRACKET | COMMA | DOT | COLON
        | DOUBLE_COLON | SEMICOLON | ARROW | PLUS | MINUS | STAR | SLASH | PERCENT | CARET | EQUALS | COMPARISON
        | OPERATOR)
    ;
