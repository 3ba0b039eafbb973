/** The keywords of Freshet's grammar. */
export const KEYWORDS = new Set(`
  all add advance alias alter analyse analyze and any array as asc asymmetric at between bit both boundary breadth by
  cascade case cast char character check collate column compact constraint create cross cube current current_catalog
  current_date current_role current_schema current_time current_timestamp current_user cycle data day default deferrable
  depth desc distinct do double drop else end escape except exclude exists explain extract false fetch file filter first
  following for foreign from full grant group grouping groups having history hold hour if ilike in index initially inner
  intersect interval into is isnull join key last lateral leading left like limit live localtime localtimestamp
  materialized minute month natural next no not notnull null nulls offset on only or order ordinality others outer over
  overlaps overlay partition pause placing position preceding precision primary range rebuild recursive references
  rename replace restrict resume resync returning returns right rollback rollup row rows schema search second secret
  select session_user set sets share show similar some source subsource substring symmetric table tables tablesample
  then ties time timestamp to trailing transform trim true unbounded union unique unknown update url user using values
  variadic varying verify view when where window with within without year zone
`.trim().split(/\s+/));
