openapi: 3.0.3
info: {title: Customers, version: "1"}
paths:
  /customers/{id}:
    get:
      operationId: getCustomer
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        "200":
          description: The customer
          content:
            application/json:
              schema:
                type: object
                properties: {name: {type: string}, tier: {type: string}}
  /customers:
    get:
      operationId: findCustomers
      parameters:
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
      responses:
        "200":
          description: Those that exist
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties: {cid: {type: integer}, name: {type: string}, tier: {type: string}}
