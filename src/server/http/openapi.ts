import swagger from '@fastify/swagger';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { z } from 'zod';
import { snakeCase } from '../../common/snake-case.ts';
import { COMMIT_WITH_BYTES, PROTOCOL } from '../protocol/limits.ts';
import { hasBody, ROUTES, type Route, type RouteName } from '../protocol/routes.ts';
import { failure } from '../protocol/schemas.ts';

const BINARY = { schema: { type: 'string', format: 'binary' } };

/** Must come before the routes, which it describes from the schemas that check them. */
export async function addOpenApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Albumen library server', version: String(PROTOCOL) },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    },
    transform: ({ url, route: { config } }) => ({
      url,
      schema: config?.routeName ? describe(config.routeName) : { hide: true },
    }),
  });
  app.get('/api/openapi.json', async () => app.swagger());
}

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): object {
  const { $schema, ...described } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (!node.properties) return;
      const fields = Object.entries(node.properties).map(([field, value]) => [snakeCase(field), value]);
      node.properties = Object.fromEntries(fields);
      node.required &&= node.required.map(snakeCase);
      // A later server may add fields.
      delete node.additionalProperties;
    },
  });
  return described;
}

function describe(name: RouteName): FastifySchema {
  const route: Route = ROUTES[name];
  const part = (inPath: boolean): object | undefined => {
    const fields = Object.entries(route.input.shape).filter(
      ([field]) => route.path.includes(`{${snakeCase(field)}}`) === inPath,
    );
    return fields.length > 0 ? jsonSchema(z.object(Object.fromEntries(fields)), 'input') : undefined;
  };
  const rest = part(false);
  const content = {
    ...(rest && hasBody(route) && { 'application/json': { schema: rest } }),
    ...(route.takes && { [route.takes]: BINARY }),
    ...(name === 'commit' && { [COMMIT_WITH_BYTES]: BINARY }),
  };
  const done =
    typeof route.output === 'string'
      ? { content: { [route.output]: BINARY } }
      : jsonSchema(route.output, 'output');
  return {
    operationId: name,
    summary: route.summary,
    description: `Needs at least the role ${route.role}.`,
    security: [{ token: [] }],
    params: part(true),
    querystring: hasBody(route) ? undefined : rest,
    body: Object.keys(content).length > 0 ? { content } : undefined,
    response: {
      200: { description: 'Done', ...done },
      ...(route.slow && {
        202: { description: 'Still at work. Send the same request again', type: 'object' },
      }),
      default: { description: 'The cause, and the way forward', ...jsonSchema(failure, 'output') },
    },
  };
}
