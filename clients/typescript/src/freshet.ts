import { follow, type Update } from "./feed.js";
import * as api from "./generated/index.js";
import { passProblemsOn, throwingProblems } from "./problem.js";

/** The generated operations of one server, with paging and feeds. */
export class Freshet {
  readonly sql: api.SqlApi;
  readonly relations: api.RelationsApi;
  readonly sources: api.SourcesApi;
  readonly subsources: api.SubsourcesApi;
  readonly views: api.ViewsApi;
  readonly aliases: api.AliasesApi;
  readonly indexes: api.IndexesApi;
  readonly holds: api.HoldsApi;
  readonly secrets: api.SecretsApi;
  readonly schemas: api.SchemasApi;
  readonly catalog: api.CatalogApi;

  /** @param options such as `accessToken`, which may be a function that gives the current one */
  constructor(url: string, options: Omit<api.ConfigurationParameters, "basePath"> = {}) {
    const configuration = new api.Configuration({
      ...options,
      basePath: url.replace(/\/+$/, ""),
      fetchApi: throwingProblems(options.fetchApi ?? fetch),
      middleware: [...(options.middleware ?? []), passProblemsOn],
    });
    this.sql = new api.SqlApi(configuration);
    this.relations = new api.RelationsApi(configuration);
    this.sources = new api.SourcesApi(configuration);
    this.subsources = new api.SubsourcesApi(configuration);
    this.views = new api.ViewsApi(configuration);
    this.aliases = new api.AliasesApi(configuration);
    this.indexes = new api.IndexesApi(configuration);
    this.holds = new api.HoldsApi(configuration);
    this.secrets = new api.SecretsApi(configuration);
    this.schemas = new api.SchemasApi(configuration);
    this.catalog = new api.CatalogApi(configuration);
  }

  /** Every page, all read at one time. Each is fetched when it is asked for. */
  async *pages(request: api.ReadRowsRequest, signal?: AbortSignal): AsyncGenerator<api.RowsPage> {
    let cursor = request.cursor;
    do {
      const page = await this.relations.readRows({ ...request, cursor }, { signal });
      yield page;
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
  }

  /**
   * A relation's rows, and then its changes, one update for each progress line. A lost connection is resumed with nothing
   * missed or repeated. Leaving the loop closes it.
   */
  follow(request: api.FollowChangesRequest, signal?: AbortSignal): AsyncGenerator<Update> {
    return follow(this.relations, request, signal);
  }
}
